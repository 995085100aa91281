/** HTML in which every value is text unless it was itself made here. */

export class Html {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Html | string | number | false | null | undefined | Content[];

/** Values may stand in text and in double-quoted attributes. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  const unindented = parts.map((part) => part.replace(/\n\s+/g, "\n"));
  return new Html(String.raw({ raw: unindented }, ...values.map(written)));
}

function written(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(written).join("");
  if (content === false || content == null) return "";
  return `${content}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
