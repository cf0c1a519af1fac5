"""What the headers' types and names do not say."""

# The classes of objects, by the word that starts their functions' names.
OBJECTS = {"node": "Node", "state": "State", "mesh": "Mesh", "image": "Image", "path": "AnimationPath",
           "animation": "Animation", "font": "Font", "shader": "Shader", "picker": "Picker", "renderer": "Renderer",
           "viewer": "Viewer", "controller": "Controller", "crop_region": "CropRegion", "gizmo": "Gizmo"}
NODES = {"group": "Group", "mesh_node": "MeshNode", "transform": "Transform", "switch": "Switch", "lod": "Lod",
         "sequence": "Sequence", "billboard": "Billboard", "auto_transform": "AutoTransform", "proxy": "Proxy",
         "light": "LightNode", "projector": "Projector", "clip": "Clip", "clear": "Background", "camera": "Camera",
         "text": "Text", "particles": "Particles", "emitter": "Emitter", "dof": "Dof",
         "light_points": "LightPoints"}

# The desc that `configure` changes, where it is not the one named for the kind of node.
CONFIGURED = {"Viewer": "lr_render_desc", "Controller": "lr_controller_desc", "Gizmo": "lr_gizmo_desc",
              "Particles": ""}

# Structs whose fields become keywords too, wherever they stand in a desc.
FLATTENED = {"lr_viewpoint", "lr_light", "lr_render_desc", "lr_particle"}

# Structs that the package's own code fills or reads.
PRIVATE_STRUCTS = {"lr_error", "lr_context_desc", "lr_mat4", "lr_array", "lr_primitives", "lr_visit", "lr_channel",
                   "lr_skin_desc", "lr_morph_desc", "lr_uniform", "lr_segment", "lr_sensor_arrays", "lr_file_source"}

# Functions that the package wraps by hand, or that have no use in Python. Those that take bare pointers are left out
# without being named here.
LEFT_OUT = (r"lr_(viewer_is_key_down|"
            r"default_\w+|context_\w+|vec3_\w+|\w+_desc_of|\w+_set_desc|node_kind_name|mat4_(multiply|invert|"
            r"decompose|point|direction)|view|viewer_settings|renderer_pick|pick|child|child_count|mesh_create|"
            r"height_above_terrain|has_line_of_sight|renderer_pick_with|"
            r"take_warning|field_width|give_child|state_mode|node_update_callback|clone|transform_matrix|"
            r"state_enable\w*|state_set_(int|float|vec\d|mat4))")

# Functions that lend their result, or else fail. Other lenders take a constant object, or say so in their comment.
LENDING_OR_FAILING = {"lr_add_child", "lr_insert_child", "lr_lod_add", "lr_node_state", "lr_add_animation",
                      "lr_viewer_renderer", "lr_viewer_add_view", "lr_viewer_controller", "lr_image_cube_face"}

# Functions whose false or NULL is an answer, and no failure.
ANSWERING = (r"\w*_(is|can|needs|has)_\w+|lr_node_(property|property_name|morph_name)|lr_switch_name_of_set|"
             r"lr_tiles_\w+|lr_(controller|gizmo)_send|lr_picker_solid|"
             r"lr_node_culling|lr_transform_absolute|lr_mesh_color|lr_state_(define|\w+_name)")

# Parameters that may be None.
OPTIONAL = {"lr_node_set_state": "state", "lr_node_set_property": "value", "lr_transform_follow": "path",
            "lr_state_set_shader": "shader", "lr_state_set_define": "value", "lr_font_create": "name",
            "lr_viewer_create": "root", "lr_controller_play": "path", "lr_node_add_variant": "state",
            "lr_select_variant": "name"}

# Values for the last parameters.
DEFAULTS: dict[str, dict[str, object]] = {
    "lr_sphere_create": {"radius": 1, "segments": 48, "rows": 24},
    "lr_torus_create": {"segments": 48, "rows": 24},
    "lr_box_create": {"size": (1, 1, 1)},
    "lr_quad_create": {"repeats": 1},
    "lr_transform_follow": {"speed": 1, "offset": 0},
    "lr_generate_normals": {"crease_degrees": 60},
    "lr_generate_tangents": {"texcoords": 0},
    "lr_compress_textures": {"compression": "dxt5"},
    "lr_image_compress": {"compression": "dxt5"},
    "lr_fit": {"radius": 1},
    "lr_node_shown_box": {"outer": ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))},
    "lr_viewpoint_fit": {"margin": 1.04},
    "lr_font_create": {"name": None},
    "lr_viewer_create": {"root": None},
    "lr_world_matrix": {"time": 0},
    "lr_state_priority": {"index": 0},
    "lr_state_unset": {"index": 0},
}

# Where zero is not what a missing field should mean.
FIELD_DEFAULTS = {("lr_color", "a"): "1", ("lr_quat", "w"): "1"}

# The names of texts that are files or folders.
PATH_NAMES = {"path", "root", "file", "folder", "input_folder", "output", "more_inputs", "orthophoto", "surface_model"}

# Setters whose names do not follow from their properties'.
SETTERS = {("Text", "string"): "set"}

# Names that would read badly, or clash.
RENAMED = {"lr_save_path": "lr_path_save",
           "lr_image_describe": "lr_image_info", "lr_node_peek_state": "lr_node_own_state",
           "lr_node_property": "lr_node_get_property", "lr_viewer_close": "lr_viewer_quit",
           "lr_section_set_plane": "lr_clip_set_plane", "lr_background_create": "lr_clear_create"}
