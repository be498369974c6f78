"""Everything that touches bpy. Nothing here imports torch."""
