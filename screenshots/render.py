"""Paints the output of `tmux capture-pane -e` cell by cell."""

import re
import unicodedata
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, MARGIN = 20, 12, 24, 12
FOREGROUND, BACKGROUND = (216, 218, 224), (24, 25, 29)
ANSI = "18191d e8737d 94c97d e3bf74 6ea8f0 c892e0 62c2cf d8dae0 6a6e79 f2949b aedd9a f0d595 93bff5 dab1ec 8ad8e2 ffffff"
FLAGS = {1: ("bold", True), 2: ("dim", True), 4: ("underline", True), 7: ("reverse", True), 24: ("underline", False), 27: ("reverse", False)}


@dataclass(frozen=True)
class Pen:
    foreground: Colour = FOREGROUND
    background: Colour = BACKGROUND
    bold: bool = False
    dim: bool = False
    underline: bool = False
    reverse: bool = False


def indexed(number: int) -> Colour:
    if number < 16:
        return tuple(bytes.fromhex(ANSI.split()[number]))
    if number >= 232:
        return (8 + 10 * (number - 232),) * 3
    levels = [(number - 16) // step % 6 for step in (36, 6, 1)]
    return tuple(55 + 40 * level if level else 0 for level in levels)


def restyled(pen: Pen, parameters: str) -> Pen:
    codes = (int(code or 0) for code in parameters.split(";"))
    for code in codes:
        side = "foreground" if code // 10 in (3, 9) else "background"
        if code == 0:
            pen = Pen()
        elif code == 22:
            pen = replace(pen, bold=False, dim=False)
        elif code in FLAGS:
            pen = replace(pen, **dict([FLAGS[code]]))
        elif code in (38, 48):
            colour = indexed(next(codes)) if next(codes) == 5 else (next(codes), next(codes), next(codes))
            pen = replace(pen, **{side: colour})
        elif code in (39, 49):
            pen = replace(pen, **{side: getattr(Pen(), side)})
        elif code // 10 in (3, 4, 9, 10):
            pen = replace(pen, **{side: indexed(code % 10 + (8 if code >= 90 else 0))})
    return pen


def render(capture: str, columns: int, rows: int) -> Image.Image:
    cells, pen = [], Pen()
    for row, line in enumerate(capture.splitlines()):
        column = 0
        for parameters, character in re.findall(r"\x1b\[([\d;]*)m|(.)", line):
            if not character:
                pen = restyled(pen, parameters)
                continue
            cells.append((MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT, character, pen))
            column += 2 if unicodedata.east_asian_width(character) in "WF" else 1

    regular, bold = (ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", FONT_SIZE) for weight in ("", "-Bold"))
    image = Image.new("RGB", (columns * CELL_WIDTH + 2 * MARGIN, rows * CELL_HEIGHT + 2 * MARGIN), cells[0][3].background)
    canvas = ImageDraw.Draw(image)
    for x, y, _, pen in cells:
        canvas.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), pen.foreground if pen.reverse else pen.background)
    for x, y, character, pen in cells:
        ink, paper = (pen.background, pen.foreground) if pen.reverse else (pen.foreground, pen.background)
        if pen.dim:
            ink = tuple((3 * front + 2 * back) // 5 for front, back in zip(ink, paper))
        if "▁" <= character <= "█":
            top = y + CELL_HEIGHT * (ord("█") - ord(character)) // 8
            canvas.rectangle((x, top, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), ink)
            continue
        # The bold face lacks some of the line-drawing characters.
        canvas.text((x, y), character, ink, bold if pen.bold and character < "\u2190" else regular)
        if pen.underline:
            canvas.line((x, y + CELL_HEIGHT - 2, x + CELL_WIDTH, y + CELL_HEIGHT - 2), ink)
    return image
