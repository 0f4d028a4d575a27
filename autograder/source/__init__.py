"""A student's source as text: which file is the answer, its statements, and what each needs.

Nothing here runs student code. The trusted process turns a submission's files into a `Program`:

    answer.py        the way in: `choose_work`
    release.py       what students were given, and the line by which their files name its version
    sources.py       the submission's code files, and those that `%%writefile` makes (writefiles.py)
    ranking.py       which of them is the answer, going by its outline (outline.py)
    tree.py          which stands for each stub, if the assignment has several files
    rivals.py        the files that could equally have been taken
    assembly.py      the chosen files as a program, with what they use:
      modules.py     the other Python files, by the names that import them
      data.py        the data files that the answer may open

The answers that a person marks are read apart from the code:

    written.py       the way in: `written_answers`
    sections.py      where an answer lies in a Markdown file or a notebook
    pictures.py      its pictures

The child then turns the program's cells into statements:

    statements.py    the way in: `split_cells`
    cells.py         IPython's syntax, such as prompts and the `%` of a magic
    magics.py        plain Python for what a magic does
    outputs.py       `_` and `Out`
    recovery.py      the statements of source that does not parse as a whole
    dependencies.py  which names need which, from those of each statement (names.py)
    moments.py       when a variable may have held its answer
    returns.py       whether a function could lack a `return`
"""
