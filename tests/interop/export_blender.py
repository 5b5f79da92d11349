"""usage: blender --background --python export_blender.py -- FILE.glb SECONDS PICTURE.png

Imports a run, prints what Blender makes of it at that time as a table, and renders it unchanged."""
import math
import sys

import bpy
import numpy
from mathutils import Vector

numpy.bool = bool  # which Blender 3.4's importer still uses
path, seconds, picture = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
scene.frame_set(round(float(seconds) * scene.render.fps))
scene.camera = next(o for o in scene.objects if o.type == "CAMERA")
sun = next(o for o in scene.objects if o.type == "LIGHT")
to_sun = sun.matrix_world.to_quaternion() @ Vector((0, 0, 1))
chassis = scene.objects["chassis"].matrix_world.translation


def depth_m(mesh):
    """The furthest that its shape keys have moved a vertex down."""
    moved = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    return max(a.co.z - b.co.z for a, b in zip(mesh.data.vertices, moved))


# Blender turns glTF's forward to -y.
print("table: x_m,y_m,sun_elevation_deg,sun_azimuth_deg,rut_depth_m")
row = (
    -chassis.y,
    chassis.x,
    math.degrees(math.asin(to_sun.z)),
    math.degrees(math.atan2(to_sun.x, -to_sun.y)),
    max(depth_m(o) for o in scene.objects if o.name.startswith("ruts")),
)
print("table: " + ",".join(f"{value:.6f}" for value in row))

scene.render.engine = "CYCLES"
scene.cycles.samples = 8
scene.cycles.use_denoising = False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = 480, 270
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)
