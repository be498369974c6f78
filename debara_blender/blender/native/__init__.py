"""The thin layer over bpy, for what its stubs do not describe."""
