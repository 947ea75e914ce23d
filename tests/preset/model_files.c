// Models in the manner of their usual editors, and damaged ones, on which assimp itself crashes or hangs.
#include "engine/import/import.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// As from SketchUp: in inches, with the faces in a component, and an edge beside them.
#define COLLADA(in_component)                                                                                \
    "<?xml version='1.0'?><COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"    \
    "<asset><unit meter='0.0254' name='inch'/><up_axis>Z_UP</up_axis></asset>"                               \
    "<library_visual_scenes><visual_scene id='s'><node><instance_node url='#n'/></node></visual_scene>"      \
    "</library_visual_scenes><library_nodes><node id='n'>" in_component                                      \
    "<instance_geometry url='#g'><bind_material><technique_common>"                                          \
    "<instance_material symbol='Material2' target='#m'/></technique_common></bind_material>"                 \
    "</instance_geometry></node></library_nodes><library_geometries><geometry id='g'><mesh><source id='p'>"  \
    "<float_array id='a' count='9'>0 0 0 100 0 0 0 50 25</float_array><technique_common>"                    \
    "<accessor count='3' source='#a' stride='3'><param name='X' type='float'/>"                              \
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common></source>"    \
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"                                   \
    "<triangles count='1' material='Material2'><input offset='0' semantic='VERTEX' source='#v'/>"            \
    "<p>0 1 2</p></triangles><lines count='1'><input offset='0' semantic='VERTEX' source='#v'/>"             \
    "<p>0 1</p></lines></mesh></geometry></library_geometries><library_materials>"                           \
    "<material id='m' name='brick'><instance_effect url='#e'/></material></library_materials>"               \
    "<library_effects><effect id='e'><profile_COMMON><technique sid='COMMON'><lambert/></technique>"         \
    "</profile_COMMON></effect></library_effects><scene><instance_visual_scene url='#s'/></scene></COLLADA>"

#define OBJ_CORNERS "v 0 0 0\nv 2.54 0 0\nv 0 1.27 0.635\n"

// Its corners are in the file `buffer`.
#define GLTF(buffer)                                                                                         \
    "{\"asset\": {\"version\": \"2.0\"}, \"scene\": 0, \"scenes\": [{\"nodes\": [0]}],"                      \
    "\"nodes\": [{\"mesh\": 0}], \"materials\": [{\"name\": \"wood\"}],"                                     \
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"                \
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"       \
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"                                                \
    "\"buffers\": [{\"byteLength\": 36, \"uri\": \"" buffer "\"}]}"

static const float CORNERS[3][3] = {{0, 0, 0}, {2.54F, 0, 0}, {0, 1.27F, 0.635F}};

// Each is that triangle: a name, the text and its material.
static const char *const MODELS[][3] = {
    {"caf\u00E9 1.dae", COLLADA(""), "brick"},
    {"a.gltf", GLTF("corners.bin"), "wood"},
    {"a.obj", "mtllib absent.mtl\r\n" OBJ_CORNERS "usemtl B\xE9ton\x1B\r\nf 1 2 3", "B%E9ton "},
    {"typed.obj",
     "vn 1.#IND 1.#IND 1.#IND\n  v .0 0 0\n\tv 2.54 0 0\nv 0 1.27 .635\n  usemtl wood #2\nf 1 2\\\r\n 3 # "
     "The floor",
     "wood #2"},
    {"A.STL",
     "solid a\r\nfacet normal 0 0 0\r\nouter loop\r\nvertex 0 0 0\r\nvertex 2.54e+00 0 0\r\n"
     "vertex 0 1.27 0.635\r\nendloop\r\nendfacet\r\nendsolid a\r\n",
     "default"},
    {"a.ply",
     "ply\nformat ascii 1.0\ncomment coloured\nelement vertex 3\nproperty double x\nproperty double y\n"
     "property double z\nproperty uchar red\nelement face 1\nproperty list uchar int vertex_indices\n"
     "end_header\n0 0 0 9 \n2.54 0 0 9 \n0 1.27 0.635 9 \n3 0 1 2 \n",
     "default"},
    {"centimetres.fbx",
     "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
     "GlobalSettings: {\nProperties70: {\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\n"
     "Objects: {\nGeometry: 1, \"Geometry::g\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,254,0,0,0,127,63.5\n}\n"
     "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\nModel: 2, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n}\n"
     "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n",
     "default"},
};

START_TEST(each_format_gives_the_same_triangle_in_metres)
{
    write_bytes("corners.bin", CORNERS, sizeof CORNERS);
    write_text(MODELS[_i][0], MODELS[_i][1]);
    TwTriangles *triangles;
    TwError error;
    ck_assert_msg(tw_import(MODELS[_i][0], &triangles, &error) == TW_OK, "%s", error.message);
    ck_assert_int_eq(triangles->n_items, 1);
    for (int axis = 0; axis < 3; axis++) {
        ck_assert_double_eq_tol(triangles->low[axis], 0, 1e-6);
        ck_assert_double_eq_tol(triangles->high[axis], CORNERS[1][axis] + CORNERS[2][axis], 1e-6);
    }
    ck_assert_str_eq(triangles->materials[0], MODELS[_i][2]);
    free(triangles);
}
END_TEST

static const char *const FOR_X3D[][2] = {
    {"absorption: 0.2", "measures 4 x 3 x 2, in a unit that is not read"},
    {"size: 4 m", "materials lose their names"},
    {"size: 4 m, absorption: {default: 0.2}", "materials lose their names"},
    {"size: 4 m, absorption: {brick: 0.2}", "its format loses their names"},
    {"size: 4 m, absorption: 0.2", NULL},
};

START_TEST(what_is_not_read_from_a_format_is_said)
{
    write_text("feet.x3d", "<X3D><head><unit category='length' name='foot' conversionFactor='0.3048'/></head>"
                           "<Scene><Shape><Appearance><Material DEF='brick'/></Appearance><Box size='4 3 2'/>"
                           "</Shape></Scene></X3D>");
    char text[128];
    (void)snprintf(text, sizeof text, "bodies: {a: {type: room, shape: feet.x3d, rate: 2000, %s}}",
                   FOR_X3D[_i][0]);
    TwPreset *preset;
    TwInstrument *instrument = NULL;
    TwError error;
    const bool built = tw_preset_parse(text, strlen(text), "test", NULL, 0, &preset, &error) == TW_OK &&
                       tw_instrument_new(preset, 8000, &instrument, &error) == TW_OK;
    const char *said = built ? tw_instrument_info(instrument).caution : error.message;
    ck_assert_msg(FOR_X3D[_i][1] ? strstr(said, FOR_X3D[_i][1]) != NULL : !said[0], "found \"%s\"", said);
    tw_instrument_free(instrument);
    tw_preset_free(preset);
}
END_TEST

static void assert_refused(const char *path, const char *cause)
{
    TwTriangles *triangles;
    TwError error;
    ck_assert_int_eq(tw_import(path, &triangles, &error), TW_BAD_FILE);
    ASSERT_CONTAINS(error.message, path);
    ASSERT_CONTAINS(error.message, cause);
}

static const char *const DAMAGED[][3] = {
    {"within-itself.dae", COLLADA("<instance_node url='#n'/>"), ""},
    {"cut-short.ply", "ply\nformat ascii 1.0\nelement vertex 8\nproperty flo", ""},
    {"piped.gltf", GLTF("pipe.bin"), "pipe.bin"},
    {"pipe.bin", NULL, "is not a file"},
};

START_TEST(a_damaged_model_neither_crashes_nor_hangs)
{
    ck_assert_int_eq(mkfifo("pipe.bin", 0600), 0);
    if (DAMAGED[_i][1])
        write_text(DAMAGED[_i][0], DAMAGED[_i][1]);
    assert_refused(DAMAGED[_i][0], DAMAGED[_i][2]);
}
END_TEST

START_TEST(a_huge_file_is_not_read)
{
    write_text("huge.obj", OBJ_CORNERS);
    ck_assert_int_eq(truncate("huge.obj", ((off_t)TW_MAX_MODEL_MEGABYTES << 20) + 1), 0);
    assert_refused("huge.obj", "is larger than 1024 MB");
}
END_TEST

START_TEST(a_face_with_too_many_corners_is_refused)
{
    char text[sizeof OBJ_CORNERS "f" + 2 * (TW_MAX_CORNERS + 1)], *end = stpcpy(text, OBJ_CORNERS "f");
    for (int i = 0; i <= TW_MAX_CORNERS; i++)
        end += sprintf(end, " %d", 1 + i % 3);
    write_text("round.obj", text);
    assert_refused("round.obj", "over 10000 corners");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("model files");
    TCase *tests = scratch_case(suite, "model files");
    tcase_add_loop_test(tests, each_format_gives_the_same_triangle_in_metres, 0, COUNT(MODELS));
    tcase_add_loop_test(tests, a_damaged_model_neither_crashes_nor_hangs, 0, COUNT(DAMAGED));
    tcase_add_loop_test(tests, what_is_not_read_from_a_format_is_said, 0, COUNT(FOR_X3D));
    tcase_add_test(tests, a_huge_file_is_not_read);
    tcase_add_test(tests, a_face_with_too_many_corners_is_refused);
    return suite;
}
