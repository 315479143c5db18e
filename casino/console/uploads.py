"""A form that takes a user's table, with the options that say how to read it."""

from typing import ClassVar

from django import forms

from casino.console.fields import Line, Pick
from casino.console.forms import Form
from casino.core.labels import words
from casino.documents.reading.options import FileOptions, describe
from casino.documents.reading.source import MAX_UPLOAD


class Upload(Form):
    options: ClassVar[type[FileOptions]]
    file_label: ClassVar[str]
    kinds_of_file: ClassVar[str]

    def prepare(self) -> None:
        self.fields["file"] = forms.FileField(
            label=self.file_label,
            help_text=f"{self.kinds_of_file}, of up to {MAX_UPLOAD >> 20} MB.",
            widget=forms.FileInput({"data-most": MAX_UPLOAD}),
        )
        for name, option in describe(self.options).items():
            told = {"required": False, "help_text": option["description"]}
            choices = {each: words(each) for each in option.get("enum", ())}
            self.fields[name] = Pick(choices, blank="As found", **told) if choices else Line(**told)
