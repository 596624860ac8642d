"""HTML as text, with Markdown's marks for headings, lists, tables, code and links."""

import re
from html.parser import HTMLParser

_UNSEEN = {"head", "style", "script", "svg", "en-crypt"}
_PARAGRAPHS = {"p", "blockquote", "figure", "table", "hr", "header", "details"}
_LINES = {"div", "tr", "summary", "figcaption", "dt", "dd"}
_CHECKBOXES = {"checkbox-on": "[x] ", "checkbox-off": "[ ] "}  # Notion's


def html_text(html: str) -> str:
    writer = _Writer()
    # The parser gives up at some marked sections, which hold nothing to read.
    writer.feed(html.replace("<![", "<!"))
    writer.close()
    lines = "\n".join(line.rstrip() for line in "".join(writer.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


class _Writer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._owed = ""  # what comes before the next text, if there is any
        self._unseen = 0
        self._in_code = False
        self._in_row = False
        self._cell_mark = " | "
        self._lists: list[int | None] = []  # for a numbered list, its next number
        self._link: tuple[int, str] | None = None  # its first piece, and where it leads

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        classes = named.get("class", "").split()
        if tag in _UNSEEN:
            self._unseen += 1
        elif box := next(filter(None, map(_CHECKBOXES.get, classes)), None):
            self._write(box)
        elif tag == "en-todo":  # this and the style of a list's items are Evernote's
            self._write("[x] " if named.get("checked") == "true" else "[ ] ")
        elif tag == "br":
            self._write(" " if self._in_row else "\n")
        elif tag == "tr":
            self._break("\n")
            self._cell_mark = ": " if "property-row" in classes else " | "
        elif tag in ("td", "th"):
            self._owed = self._owed if "\n" in self._owed else self._cell_mark
            self._in_row = True
        elif "selected-value" in classes:
            self._owed = self._owed or ", "
        elif tag in ("ul", "ol"):
            start = named.get("start", "1")
            self._lists.append(
                (int(start[:9]) if start.isdecimal() else 1) if tag == "ol" else None
            )
        elif tag == "li":
            self._start_item()
            if checked := re.search(r"--en-checked:\s*(true)?", named.get("style", "")):
                self._write("[x] " if checked[1] else "[ ] ")
        elif tag == "pre":
            self._break("\n\n")
            self._write("```\n")
            self._in_code = True
        elif tag == "a" and named.get("href", "#")[:1] not in ("#", ""):
            self._link = (len(self.pieces), named["href"])
        elif re.fullmatch("h[1-6]", tag):
            self._owed = f"\n\n{'#' * int(tag[1])} "
        else:
            self._end_block(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._unseen = max(0, self._unseen - 1)
        elif tag in ("ul", "ol"):
            del self._lists[-1:]
        elif tag == "tr":
            self._in_row, self._owed = False, "\n"
        elif tag == "pre":
            self._in_code = False
            self._write("```" if "".join(self.pieces[-1:]).endswith("\n") else "\n```")
            self._break("\n\n")
        elif tag == "a" and self._link:
            self._end_link(*self._link)
        elif tag == "li" or re.fullmatch("h[1-6]", tag):
            self._owed = "\n" if tag == "li" else "\n\n"
        else:
            self._end_block(tag)

    def handle_data(self, data: str) -> None:
        text = data if self._in_code else re.sub(r"\s+", " ", data)
        if not self._in_code and (self._owed or "".join(self.pieces[-1:]).endswith((" ", "\n"))):
            text = text.lstrip()
        if text and not self._unseen:
            self._write(text)

    def _start_item(self) -> None:
        number = self._lists[-1] if self._lists else None
        if number is not None:
            self._lists[-1] = number + 1
        gap = "\n\n" if self._owed == "\n\n" and len(self._lists) < 2 else "\n"
        indent = "  " * min(len(self._lists) - 1, 10)
        self._owed = f"{gap}{indent}{'-' if number is None else f'{number}.'} "

    def _end_block(self, tag: str) -> None:
        if tag in _PARAGRAPHS | _LINES and "".join(self.pieces[-1:]) not in _CHECKBOXES.values():
            self._break("\n" if tag in _LINES or self._lists else "\n\n")

    def _end_link(self, start: int, address: str) -> None:
        self._link = None
        label = "".join(self.pieces[start + 1 :])
        if label.strip() and label != address:
            self.pieces[start + 1 :] = [f"[{label}]({address})"]

    def _break(self, gap: str) -> None:
        if not self._in_row and not self._owed.strip():
            self._owed = max(self._owed, gap)

    def _write(self, text: str) -> None:
        self.pieces += (self._owed, text)
        self._owed = ""
