//! Tells code from comments, in JavaScript and the languages that write them alike.

/// Whether a line, taken by itself, is neither blank nor a comment.
pub fn is_code(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty() && !["//", "/*", "*", "{/*"].iter().any(|mark| line.starts_with(mark))
}

/// Reads a text line by line.
#[derive(Clone, Copy, Default)]
pub struct CommentRemover {
    is_in_comment: bool,
    /// The quote of the string that is open.
    quote: Option<char>,
}

impl CommentRemover {
    /// The next line with spaces in place of its comments, so that its code keeps its columns.
    pub fn code_of(&mut self, line: &str) -> String {
        let (mut code, mut rest) = (String::new(), line);
        while let Some(first) = rest.chars().next() {
            let (mut length, was_in_comment) = (first.len_utf8(), self.is_in_comment);
            match self.quote {
                _ if was_in_comment && rest.starts_with("*/") => (self.is_in_comment, length) = (false, 2),
                _ if was_in_comment => {}
                _ if first == '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
                Some(quote) => self.quote = (first != quote).then_some(quote),
                None if rest.starts_with("//") => break,
                None if rest.starts_with("/*") => (self.is_in_comment, length) = (true, 2),
                None => self.quote = matches!(first, '"' | '\'' | '`').then_some(first),
            }
            let piece;
            (piece, rest) = rest.split_at(length);
            match was_in_comment || self.is_in_comment {
                true => code.extend(piece.encode_utf16().map(|_| ' ')),
                false => code += piece,
            }
        }
        // Only a template goes on over lines. Another open quote was part of a regular expression or of markup.
        self.quote.take_if(|quote| *quote != '`');
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_become_spaces_and_strings_stay() {
        let lines = [
            ("a(); // it's", "a(); "),
            ("b('//', /* é */ 1) /* on", "b('//',         1)      "),
            (" * and on */ c = `", "             c = `"),
            ("// text`; d(/\\/*'/)", "// text`; d(/\\/*'/)"),
            ("// gone", ""),
        ];
        let mut remover = CommentRemover::default();
        for (line, code) in lines {
            assert_eq!(remover.code_of(line), code);
        }
    }
}
