"""Each sample has `helper` in a comment and a string, which are no references, and twice in its code."""

import random

import pytest

from roost.model.operations.exploring import FindReferences, FindSymbol, ReadOutline, ReadSource

PYTHON = """import os.path, json as j
from . import sibling
from pkg.store import helper
LIMIT = 3
try:
    first, second = 1, 2
except ImportError:
    pass
type Pair[T] = tuple[T, T]
@decorated
class Note(Base):
    title: str = "helper"
    class Meta: ...
    @property
    async def save(self):  # helper
        local = 1
        def inner(): helper()
"""
JAVASCRIPT = """import { helper } from "./store.js";
export * from './all';
const fs = require("fs"), LIMIT = 3;
let count = 0;
export default function load() { const local = "helper"; return import("lazy"); }
export const shrink = async () => <Panel onClose={helper} />; // helper
function* walk() {}
class Note { title = 1; #hide() {} handle = () => 1; static save() {} }
module.exports.legacy = function () {};
"""
TYPESCRIPT = """import type { helper } from "./store";
import old = require("old");
export interface Shape { sides: number; area(): number }
export type Id = string | typeof helper; // helper
enum Colour { Red, Green = "helper" }
namespace Space { export function inner() {} }
export abstract class Base<T> { private size = 1; abstract draw(): void; constructor() {} }
export function load(a: string): void;
export function load(a: unknown) { const local = 1; }
export const shrink = (a: Id) => a;
declare function outside(): void;
"""
GO = """package notes
import ("fmt"; alias "example.com/app/store")
const Limit, Other = 3, 4
var count = "helper" // helper
type Note struct { Title, Body string }
type Saver interface { Save() error }
type ID int
func (n *Note) Save() error { var local = 1; return alias.helper(local) }
func (l List[T]) Len() int { return 0 }
func Load() { go helper() }
"""
RUST = """use crate::store::{helper, Other};
mod disk;
const LIMIT: &str = "helper"; // helper
static mut count: u8 = 0;
pub struct Note<T> { title: T }
enum Colour { Red }
union Bits { all: u8 }
trait Saver { fn save(&self); }
impl<T> Saver for Note<T> { fn save(&self) { println!("{}", helper()); } }
type Id = u32;
macro_rules! shout { () => {} }
mod inner { pub fn load() {} }
"""
JAVA = """package app;
import java.util.List;
import static app.Store.helper;
public class Note {
    static final String LIMIT = "helper"; // helper
    private int size, count;
    Note() {}
    @Override void save() { int local = helper(); }
    interface Saver { void flush(); }
}
enum Colour { RED }
record Point(int x) {}
"""
C = """#include <stdio.h>
#include "app/store.h"
#define LIMIT "helper"
#define TWICE(x) ((x) * 2)
int helper(void); /* helper */
static const char *names[] = {0};
struct note { char *title; int (*flush)(void); };
typedef struct { int x; } point;
typedef void (*callback)(int);
union bits { int all; };
enum colour { RED };
static char **load(struct note *n) { int local = helper(); return 0; }
"""
CPP = """#include <vector>
namespace app::notes {
using Id = int;
template <typename T>
class Note : public Base {
    int size = helper("helper"); // helper
    Note() {}
    ~Note() {}
    void save();
    virtual void draw() = 0;
    bool operator==(const Note& other) const { return true; }
};
template <typename T> void Note<T>::save() { store::helper(); }
const Id& load() { int local = 1; }
}
"""
TYPESCRIPT_DEFINES = (
    "interface Shape, field Shape.sides, method Shape.area, type Id, enum Colour, constant Colour.Red, "
    "constant Colour.Green, module Space, function Space.inner, class Base, field Base.size, "
    "method Base.draw, method Base.constructor, function load, function shrink, function outside"
)
C_DEFINES = (
    "macro LIMIT, macro TWICE, variable names, struct note, field note.title, field note.flush, "
    "field x, type point, type callback, union bits, field bits.all, enum colour, "
    "constant colour.RED, function load"
)
SAMPLES = {
    "a.py": (
        PYTHON,
        "constant LIMIT, variable first, variable second, type Pair, class Note, field Note.title, "
        "class Note.Meta, method Note.save, function Note.save.inner",
        ["os.path", "json", ".", "pkg.store"],
    ),
    "a.jsx": (
        JAVASCRIPT,
        "constant fs, constant LIMIT, variable count, function load, function shrink, function walk, "
        "class Note, field Note.title, method Note.#hide, method Note.handle, method Note.save, "
        "function legacy",
        ["./store.js", "./all", "fs", "lazy"],
    ),
    "a.ts": (TYPESCRIPT, TYPESCRIPT_DEFINES, ["./store", "old"]),
    "a.tsx": (f"{TYPESCRIPT}show(<Panel />);\n", TYPESCRIPT_DEFINES, ["./store", "old"]),
    "a.go": (
        GO,
        "constant Limit, constant Other, variable count, struct Note, field Note.Title, field Note.Body, "
        "interface Saver, method Saver.Save, type ID, method Note.Save, method List.Len, function Load",
        ["fmt", "example.com/app/store"],
    ),
    "a.rs": (
        RUST,
        "constant LIMIT, variable count, struct Note, field Note.title, enum Colour, constant Colour.Red, "
        "union Bits, field Bits.all, trait Saver, method Saver.save, method Note.save, type Id, macro shout, "
        "module inner, function inner.load",
        ["crate::store::{helper, Other}", "disk"],
    ),
    "A.java": (
        JAVA,
        "class Note, constant Note.LIMIT, field Note.size, field Note.count, method Note.Note, "
        "method Note.save, interface Note.Saver, method Note.Saver.flush, enum Colour, "
        "constant Colour.RED, class Point",
        ["java.util.List", "app.Store.helper"],
    ),
    "a.c": (C, C_DEFINES, ["stdio.h", "app/store.h"]),
    "a.h": (C, C_DEFINES, ["stdio.h", "app/store.h"]),
    "a.cpp": (
        CPP,
        "module app.notes, type app.notes.Id, class app.notes.Note, field app.notes.Note.size, "
        "method app.notes.Note.Note, method app.notes.Note.~Note, method app.notes.Note.draw, "
        "method app.notes.Note.operator==, method app.notes.Note.save, function app.notes.load",
        ["vector"],
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_definitions_references_and_imports(graph, path):
    source, definitions, imports = SAMPLES[path]
    graph.put({path: source})
    outline, lines = graph(ReadOutline(path)), source.split("\n")
    assert outline.flaw is None
    assert [f"{each.kind} {each.full_name}" for each in outline.symbols] == definitions.split(", ")
    assert [each.module for each in outline.imports] == imports
    for each in outline.symbols:
        assert lines[each.line - 1][each.column - 1 :].startswith(each.name)
        assert each.start_line <= each.line <= each.end_line
        assert 1 < each.end_column <= len(lines[each.end_line - 1]) + 1
        assert each in graph(FindSymbol(each.full_name)).symbols
    references = graph(FindReferences("helper")).references
    assert [lines[each.line - 1][each.column - 1 :][:6] for each in references] == ["helper"] * 2


@pytest.mark.parametrize(
    ("path", "name", "first", "last"),
    [
        ("a.py", "Note", "@decorated", "        def inner(): helper()"),
        ("a.py", "save", "    @property", "        def inner(): helper()"),
        ("a.cpp", "notes::Note", "template <typename T>", "};"),
        ("a.c", "LIMIT", '#define LIMIT "helper"', '#define LIMIT "helper"'),
    ],
)
def test_source_is_the_whole_definition(graph, path, name, first, last):
    graph.put({path: SAMPLES[path][0]})
    (excerpt,) = graph(ReadSource(name)).excerpts
    lines = excerpt.text.split("\n")
    assert (lines[0], lines[-1]) == (first, last)
    assert len(lines) == excerpt.symbol.end_line - excerpt.symbol.start_line + 1


SAVED = "# é\nx = 'é'; café = 1\ndef use():\n    return 'é', café\n"


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        ("a.py", SAVED.encode()),
        ("a.py", SAVED.replace("\n", "\r\n").encode()),
        ("a.py", SAVED.replace("\n", "\r").encode()),
        ("a.py", SAVED.encode("utf-8-sig")),
        ("a.py", SAVED.encode("utf-16")),
        ("a.py", SAVED.encode("latin-1")),
        ("mes données/L'été 100%.PY", SAVED.encode()),
    ],
    ids=["plain", "crlf", "cr", "bom", "utf-16", "latin-1", "path"],
)
def test_however_a_file_was_saved_it_reads_the_same(graph, path, saved):
    graph.put({path: saved})
    (symbol,) = graph(FindSymbol("café")).symbols
    assert (symbol.path, symbol.line, symbol.column, symbol.end_column) == (path, 2, 10, 18)
    (use,) = graph(FindReferences("café")).references
    assert (use.line, use.column, use.inside, use.text) == (4, 17, "use", "return 'é', café")
    assert graph(ReadSource("use")).excerpts[0].text == "def use():\n    return 'é', café"


@pytest.mark.parametrize("path", SAMPLES)
def test_a_file_in_mid_edit_gives_only_names_that_are_there(graph, path):
    chance, whole = random.Random(path), SAMPLES[path][0]
    for _ in range(60):
        source = whole
        for _ in range(3):
            at = chance.randrange(len(source))
            source = (
                source[:at]
                + chance.choice(["", "é", "😀", *"\"'{}()<:\n"])
                + source[at + chance.randrange(9) :]
            )
        graph.put({path: source})
        for each in graph(ReadOutline(path)).symbols:
            assert each.name and source.split("\n")[each.line - 1][each.column - 1 :].startswith(each.name)
            assert each.start_line <= each.line <= each.end_line
