"""The scene's furniture library: finding its files, indexing them, and bringing a model in."""

import json
import math
import subprocess
import tempfile
import time
import uuid
from collections.abc import Generator
from itertools import islice
from pathlib import Path

import bpy
from bpy.types import Context, Mesh, Scene
from mathutils import Matrix

from ..errors import DebaraError
from ..library.index import MOST_FILES, SUFFIXES, VERSION, Asset, Library, asset_from, classified, digest
from .ownership import mesh_fingerprint
from .processes import start_blender, user_folder

FILE_SECONDS = 300  # an importer that takes longer is stuck


def library_of(scene: Scene) -> Library:
    settings = scene.debara
    source = {
        "FOLDER": lambda: str(Path(bpy.path.abspath(settings.folder))),
        "COLLECTION": lambda: settings.collection_token,
        "ASSETS": lambda: "",
    }[settings.source]()
    return Library(user_folder(), f"{settings.source}:{source}")


def index(context: Context) -> Generator[str, None, tuple[list[Asset], list[str]]]:
    """Yields its progress. Returns the models, and the files that could not be read."""
    with tempfile.TemporaryDirectory() as scratch:
        files = _files(context, Path(scratch))
        library = library_of(context.scene)
        library.cache.mkdir(parents=True, exist_ok=True)
        notes = {
            path: library.cache / f"{digest(VERSION, key, path.stat().st_mtime_ns, path.stat().st_size)}.json"
            for path, key in files.items()
        }
        waiting, failed = [path for path, note in notes.items() if not note.exists()], []
        while waiting:
            (job := Path(scratch, "job.json")).write_text(
                json.dumps([(str(p), files[p], str(notes[p])) for p in waiting])
            )
            process = start_blender("blender.indexer", str(job), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            try:
                running, deadline = True, time.monotonic() + FILE_SECONDS
                while waiting and running and time.monotonic() < deadline:
                    yield f"Indexing {len(files) - len(waiting) + 1} of {len(files)}: {waiting[0].name}"
                    running = process.poll() is None
                    while waiting and notes[waiting[0]].exists():
                        waiting.pop(0)
                        deadline = time.monotonic() + FILE_SECONDS
            finally:
                process.kill()
                process.wait()
            if waiting:  # it crashed or stuck at this one, so go on with the next
                failed.append(waiting.pop(0).name)
    results = {path: json.loads(note.read_text("utf-8")) for path, note in notes.items() if note.exists()}
    assets = classified([asset_from(record) for result in results.values() for record in result.get("assets", [])])
    library.save(assets)
    return list(library.assets.values()), failed + [path.name for path, result in results.items() if "error" in result]


def _files(context: Context, scratch: Path) -> dict[Path, str]:
    """Each file, and the lasting name by which corrections know it."""
    settings = context.scene.debara
    if settings.source == "COLLECTION":
        if not (settings.collection and settings.collection.all_objects):
            raise DebaraError("Choose a collection that holds your models")
        settings.collection_token = settings.collection_token or uuid.uuid4().hex
        bpy.data.libraries.write(str(copy := scratch / "models.blend"), {settings.collection}, path_remap="ABSOLUTE")
        return {copy: settings.collection_token}
    if settings.source == "FOLDER":
        if not (settings.folder and Path(bpy.path.abspath(settings.folder)).is_dir()):
            raise DebaraError("Choose a folder that holds your models")
        folders, suffixes = [Path(bpy.path.abspath(settings.folder))], SUFFIXES
    else:
        folders, suffixes = (
            [Path(e.path) for e in context.preferences.filepaths.asset_libraries if e.path],
            SUFFIXES[:1],
        )
    found = (
        path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in suffixes and path.is_file()
    )
    paths = sorted(islice((path for path in found if user_folder() not in path.parents), MOST_FILES + 1))
    if not 0 < len(paths) <= MOST_FILES:
        raise DebaraError(
            f"{'Over ' + str(MOST_FILES) if paths else 'No'} {', '.join(suffixes)} files there. Choose another source"
        )
    return {path: str(path.resolve()) for path in paths}


def mesh_of(library: Library, asset: Asset) -> Mesh | None:
    """The model in metres, shared by all the pieces that show it. None if its cached file is gone."""
    identity = digest(asset)
    for mesh in bpy.data.meshes:
        if mesh.get("debara_asset") == identity and mesh.get("debara_fingerprint") == mesh_fingerprint(mesh):
            return mesh
    if not (path := library.cache / asset.cache).exists():
        return None
    known = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path)) as (source, target):
        target.meshes = source.meshes[:1]
    bpy.data.batch_remove([entry for entry in set(bpy.data.libraries) - known if not entry.users_id])
    (mesh,) = target.meshes
    mesh.use_fake_user = False
    mesh.transform(Matrix.Rotation(-asset.quarter_turns * math.pi / 2, 4, "Z") @ Matrix.Scale(asset.scale, 4))
    mesh["debara_asset"], mesh["debara_fingerprint"] = identity, mesh_fingerprint(mesh)
    return mesh
