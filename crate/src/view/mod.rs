//! Data shaped for the views of the page.
