"""The scene's furniture library: finding its files, indexing them, and bringing a model in."""

import json
import math
import tempfile
import uuid
from pathlib import Path

import bpy
from bpy.types import Context, Mesh, Scene
from mathutils import Matrix

from ...errors import DebaraError
from ...files import write_json
from ...library.classify import Reading, classified
from ...library.index import READER_VERSION, SUFFIXES, Asset, Library, digest
from ..folders import user_folder
from ..jobs.batches import each_file, files_in
from ..jobs.job import Steps
from ..native.fingerprints import mesh_fingerprint
from ..native.objects import append_mesh
from ..store.settings import scene_settings


def library_of(scene: Scene) -> Library:
    settings = scene_settings(scene)
    source = {
        "FOLDER": lambda: str(Path(bpy.path.abspath(settings.folder))),
        "COLLECTION": lambda: settings.collection_token,
        "ASSETS": lambda: "",
    }[settings.source]()
    return Library(user_folder(), f"{settings.source}:{source}")


def index(context: Context) -> Steps[tuple[list[Asset], list[str]]]:
    """Yields its progress. Returns the models, and the files that could not be read."""
    with tempfile.TemporaryDirectory() as scratch:
        files = _files(context, Path(scratch))
        library = library_of(context.scene)
        library.cache.mkdir(parents=True, exist_ok=True)
        notes = {
            path: library.cache / f"{digest(READER_VERSION, key, path.stat().st_mtime_ns, path.stat().st_size)}.json"
            for path, key in files.items()
        }
        waiting = {
            path: {"key": files[path], "cache": str(library.cache)} for path in files if not notes[path].exists()
        }
        crashed = yield from each_file(
            "blender.assets.indexer", "Indexing", waiting, lambda p, reply: write_json(notes[p], reply)
        )
    results = {path: json.loads(note.read_text("utf-8")) for path, note in notes.items() if note.exists()}
    assets = classified([Reading.of(record) for result in results.values() for record in result.get("models", [])])
    library.save(assets)
    return list(library.assets.values()), [path.name for path in files if path in crashed or "error" in results[path]]


def _files(context: Context, scratch: Path) -> dict[Path, str]:
    """Each file, and the lasting name by which corrections know it."""
    settings = scene_settings(context.scene)
    if settings.source == "COLLECTION":
        if not (settings.collection and settings.collection.all_objects):
            raise DebaraError("Choose a collection that holds your models")
        settings.collection_token = settings.collection_token or uuid.uuid4().hex
        bpy.data.libraries.write(str(copy := scratch / "models.blend"), {settings.collection}, path_remap="ABSOLUTE")
        return {copy: settings.collection_token}
    if settings.source == "FOLDER":
        if not (settings.folder and Path(bpy.path.abspath(settings.folder)).is_dir()):
            raise DebaraError("Choose a folder that holds your models")
        folders, suffixes = [Path(bpy.path.abspath(settings.folder))], list(SUFFIXES)
    else:
        entries = context.preferences.filepaths.asset_libraries
        enabled = [entry for entry in entries if getattr(entry, "enabled", True)]  # Blender 4 cannot disable one
        folders, suffixes = [Path(entry.path) for entry in enabled if entry.path], [".blend"]
    return {path: str(path.resolve()) for path in files_in(folders, suffixes)}


def mesh_of(library: Library, asset: Asset) -> Mesh | None:
    """The model in metres, shared by all the pieces that show it. None if its cached file is gone."""
    identity = digest(asset)
    for mesh in bpy.data.meshes:
        if mesh.get("debara_asset") == identity and mesh.get("debara_fingerprint") == mesh_fingerprint(mesh):
            return mesh
    if not (path := library.cache / asset.cache).exists():
        return None
    known = set(bpy.data.libraries)
    mesh = append_mesh(path)
    bpy.data.batch_remove([entry for entry in set(bpy.data.libraries) - known if not entry.users_id])
    turn = Matrix.Rotation(-asset.quarter_turns * math.pi / 2, 4, "Z")
    mesh.transform(turn @ Matrix.Scale(asset.scale, 4) @ Matrix(asset.pose))
    mesh["debara_asset"], mesh["debara_fingerprint"] = identity, mesh_fingerprint(mesh)
    return mesh
