"""From a file's bytes to sheets: a header, and rows of text that know their lines."""
