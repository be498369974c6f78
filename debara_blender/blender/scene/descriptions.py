"""What Blender and other add-ons say about an object or a material, apart from its geometry."""

from functools import cache

from bpy.types import ID, Material, Object
from mathutils import Matrix

from ...catalogue.categories import find_category
from ...survey.floors.soup import GLASS
from ...survey.pieces.names import words_of
from ...survey.shapes import Role, Shape
from ..native.objects import input_of, world_matrix, xyz
from ..store.settings import object_settings

# Properties by which other add-ons say what an object is.
_SIGNS = {
    "IS_ENTRY_DOOR_BP": "door",
    "IS_OPEN_DOORWAY": "door",
    "archipack_door": "door",
    "IS_WINDOW_BP": "window",
    "archipack_window": "window",
    "IS_WALL_BP": "wall",
    "archipack_wall2": "wall",
    "IS_FLOOR_BP": "floor",
}
_VOLUMES = ("IfcSpace", "IfcBuilding/", "IfcBuildingStorey/", "IfcStructural", "IfcOpening", "IfcAnnotation")


def described(obj: Object) -> Shape:
    data, collection, marks = obj.data, obj.instance_collection, object_settings(obj)
    names = [*_signs(obj), *(_signs(data) if data else ()), obj.name]
    for block in (obj, collection):
        if block and block.asset_data:
            names.append(" ".join(tag.name for tag in block.asset_data.tags))
    names += [block.name for block in (collection, data) if block]
    parent = obj.parent.name_full if obj.parent else None
    shape = Shape(obj.name_full, tuple(names), parent, heading=heading_of(world_matrix(obj)))
    if mark := marks.mark:
        shape.role = Role.__members__.get(mark)
        shape.category = None if shape.role else find_category(mark).name
    shape.turn = marks.turn if marks.has_turn else None
    return shape


def _signs(block: ID) -> list[str]:
    """From Blender 5 on, registered properties are not among the keys."""
    kind: type = type(block)
    registered = _registered_signs(kind, len(block.bl_rna.properties))
    return [_SIGNS[key] for key in (*block.keys(), *filter(block.is_property_set, registered)) if key in _SIGNS]


@cache
def _registered_signs(kind: type[ID], count: int) -> list[str]:
    """`count` renews the cache when an add-on registers more."""
    return [key for key in _SIGNS if key in kind.bl_rna.properties]


def is_a_helper(obj: Object) -> bool:
    return (obj.hide_render and obj.display_type in ("WIRE", "BOUNDS")) or obj.name.startswith(_VOLUMES)


def is_glass(material: Material) -> bool:
    if GLASS.intersection(words_of(material.name)) or material.diffuse_color[3] < 0.7:
        return True
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_GLASS":
            return True
        if node.type == "BSDF_PRINCIPLED":
            alpha, transmission = (input_of(node, name).default_value for name in ("Alpha", "Transmission Weight"))
            return alpha < 0.7 or transmission > 0.5
    return False


def heading_of(matrix: Matrix) -> complex:
    """Where an object's X axis points from above; its Y axis, if X stands upright. Mirroring keeps the front."""
    (xx, yx, _), (xy, yy, _) = xyz(matrix[0]), xyz(matrix[1])
    along, across = complex(xx, xy), complex(yx, yy)
    heading = along if abs(along) > 1e-3 * abs(across) else across
    return heading / abs(heading) * (-1 if (along.conjugate() * across).imag < -1e-12 else 1) if heading else 1
