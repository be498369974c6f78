"""Declaring properties so that Blender and mypy both know them: `count: Annotated[int, IntProperty(min=0)]`."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_origin

import bpy
from bpy.props import PointerProperty, StringProperty
from bpy.types import ID, PropertyGroup

# Without it a newer Blender warns of a path that starts with //, and an older one does not know it.
_BLEND_RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()


Item = TypeVar("Item", covariant=True)


class Items(Protocol[Item]):
    """The value of a CollectionProperty."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...
    def __getitem__(self, index: int) -> Item: ...
    def add(self) -> Item: ...
    def remove(self, index: int) -> None: ...
    def clear(self) -> None: ...


class Declaring:
    """Blender wants a property's definition as its annotation, so that is taken out of `Annotated`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        hints = cls.__annotations__.items()
        cls.__annotations__ = {name: hint.__metadata__[0] for name, hint in hints if get_origin(hint) is Annotated}


# Blender registers the properties of a base class only if that is no Operator itself.
if TYPE_CHECKING:

    class OperatorMixin(Declaring, bpy.types.Operator): ...

else:
    OperatorMixin = Declaring


def folder_property(name: str = "") -> Any:
    return StringProperty(name=name, subtype="DIR_PATH", options=_BLEND_RELATIVE)


def file_property() -> Any:
    """For the `filepath` of an operator that opens the file browser."""
    return StringProperty(name="File Path", subtype="FILE_PATH", options={"HIDDEN", "SKIP_PRESET", *_BLEND_RELATIVE})


def attach(holder: type[ID], name: str, group: type[PropertyGroup], at_stop: ExitStack) -> None:
    """Give every block of a type this group of properties."""
    setattr(holder, name, PointerProperty(type=group))
    at_stop.callback(delattr, holder, name)
