/* Reading maps. Each is written here, with ' for ". */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#include <criterion/criterion.h>
#include <endian.h>
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include "server/game/maps/tiled.h"
#include "tests/support/process.h"

TestSuite(forms, .timeout = TIMEOUT_S);

#define MAP_OF(size) "<map orientation='orthogonal' tilewidth='32' tileheight='32' " size ">"
#define MAP MAP_OF("width='8' height='8'")
#define PLAIN "<tileset firstgid='1' tilewidth='32' tileheight='32'/>"
#define JSON_MAP "{'orientation': 'orthogonal', 'tilewidth': 32, 'tileheight': 32, 'width': 8, 'height': 8,\n"

static const char *save(const char *name, const char *text) {
    char *copy = (char *)text_of("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) *quote = '"';
    return temp_file(name, copy);
}

/* The level after its name; or the refusal, from the name of the file on. */
static const char *read_with(const char *text, map_options options) {
    tiled_map map;
    problems found = {0};
    char *level = tiled_read(&map, save("map", text), &found) ? tiled_compile(&map, &options, &found) : NULL;
    buffer refusal = {0};
    problems_write(&found, &refusal);
    cr_assert_eq(level == NULL, found.count > 0);
    const char *result = text_of("%s", level ? level + strlen("0: ") : buffer_text(&refusal) + strlen(temp_path("")));
    free(level);
    buffer_free(&refusal);
    problems_free(&found);
    arena_free(&map.memory);
    return result;
}

static const char *level_of(const char *text) {
    return read_with(text, (map_options){.scale = 1});
}

static const char *walls_of(const char *objects) {
    const char *level = level_of(text_of(MAP "<objectgroup name='walls'>%s</objectgroup></map>", objects));
    assert_contains(level, " 1 1 0 0 ");
    return strpbrk(level, "bcp");
}

static const char *base64_of(const uint32_t *gids, size_t count, const char *compression) {
    uint32_t plain[64];
    uint8_t packed[512];
    size_t size = count * sizeof *gids;
    for (size_t i = 0; i < count; i++) plain[i] = htole32(gids[i]);
    memcpy(packed, plain, size);
    if (strcmp(compression, "zstd") == 0) {
        size = ZSTD_compress(packed, sizeof packed, plain, size, 1);
    } else if (*compression) {
        z_stream stream = {
            .next_in = (void *)plain, .avail_in = (uInt)size, .next_out = packed, .avail_out = sizeof packed};
        deflateInit2(&stream, 6, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
        deflate(&stream, Z_FINISH);
        deflateEnd(&stream);
        size = stream.total_out;
    }
    char text[1024];
    return text_of("%s", sodium_bin2base64(text, sizeof text, packed, size, sodium_base64_VARIANT_ORIGINAL));
}

typedef struct form {
    bool json, infinite, grouped, external;
    const char *encoding, *compression;
} form;

/* Rows of an 8 by 8 layer. Tile 1 is plain, 2 is a slope, and 3 is low. */
static const char *data_of(form form, size_t first_row, size_t rows) {
    static const uint32_t gids[64] = {1, 1, 1, [8] = 1, 1, 1, [20] = 2, [33] = 2 | GID_FLIP_X, [62] = 3, 3};
    const uint32_t *first = gids + 8 * first_row;
    const char *text = "";
    if (strcmp(form.encoding, "base64") == 0)
        return text_of(form.json ? "'%s'" : "\n  %s\n", base64_of(first, 8 * rows, form.compression));
    for (size_t i = 0; i < 8 * rows; i++)
        text = *form.encoding || form.json ? text_of("%s%s%u", text,
                                                     i == 0  ? ""
                                                     : i % 8 ? ","
                                                             : ",\r\n",
                                                     first[i])
               : first[i]                  ? text_of("%s<tile gid='%u'/>", text, first[i])
                                           : text_of("%s<tile/>", text);
    return form.json ? text_of("[%s]", text) : text;
}

static const char *as_tmx(form form) {
    const char *set = "tilewidth='32' tileheight='32'><tile id='1'><objectgroup><object x='0' y='0'><polygon "
                      "points='0,0 32,32 0,32'/></object></objectgroup></tile><tile id='2'><properties><property "
                      "name='low' type='bool' value='true'/></properties></tile></tileset>";
    const char *door =
        "name='gate' type='door' width='10' height='20'><properties><property name='note'>a\nb</property>"
        "<property name='cost' type='int' value='5'/></properties></object>";
    save("sets/set.tsx", text_of("<tileset %s", set));
    save("sets/door.tx", text_of("<template><object %s</template>", door));
    const char *data = !form.infinite ? data_of(form, 0, 8)
                                      : text_of("<chunk x='0' y='4' width='8' height='4'>%s</chunk><chunk x='0' y='0' "
                                                "width='8' height='4'>%s</chunk>",
                                                data_of(form, 4, 4), data_of(form, 0, 4));
    const char *offset = form.grouped ? "offsetx='-7'" : "";
    return text_of(
        "\xef\xbb\xbf<?xml version='1.0'?><!DOCTYPE map SYSTEM 'map.dtd'>" MAP_OF(
            "width='8' height='8' infinite='%d'") "<tileset firstgid='1' %s%s<layer name='Walls' width='8' height='8' "
                                                  "%s><data encoding='%s' compression='%s'>%s</data></layer>"
                                                  "<objectgroup %s><object id='4' x='100.333' y='9' "
                                                  "%s</objectgroup>%s</map>",
        form.infinite, form.external ? "source='sets/set.tsx'/>" : set, form.grouped ? "<group offsetx='7'>" : "",
        offset, form.encoding, form.compression, data, offset, form.external ? "template='sets/door.tx'/>" : door,
        form.grouped ? "</group>" : "");
}

/* An embedded tileset is in the form of Tiled 1.0, and an external one in today's. */
static const char *as_json(form form) {
    const char *slope = "'objectgroup': {'objects': [{'x': 0, 'y': 0, 'polygon': [{'x': 0, 'y': 0}, {'x': 32, 'y': "
                        "32}, {'x': 0, 'y': 32}]}]}";
    save("sets/set.tsj", text_of("{'tilewidth': 32, 'tileheight': 32, 'tiles': [{'id': 1, %s}, {'id': 2, 'properties': "
                                 "[{'name': 'low', 'type': 'bool', 'value': true}]}]}",
                                 slope));
    save("sets/door.tj",
         "{'object': {'name': 'gate', 'class': 'door', 'width': 10, 'height': 20, 'properties': [{'name': "
         "'note', 'value': 'a\\nb'}, {'name': 'cost', 'type': 'int', 'value': 1}]}}");
    const char *set = form.external ? "'source': 'sets/set.tsj'"
                                    : text_of("'tiles': {'1': {%s}}, 'tileproperties': {'2': {'low': true}}", slope);
    const char *door =
        form.external
            ? "'template': 'sets/door.tj', 'properties': [{'name': 'cost', 'type': 'int', 'value': 5}]"
            : "'name': 'gate', 'type': 'door', 'width': 10, 'height': 20, 'properties': {'note': 'a\\nb', 'cost': 5}";
    const char *data =
        !form.infinite ? text_of("'data': %s", data_of(form, 0, 8))
                       : text_of("'chunks': [{'x': 0, 'y': 2, 'width': 8, 'height': 6, 'data': %s}, {'x': 0, 'y': 0, "
                                 "'width': 8, 'height': 2, 'data': %s}]",
                                 data_of(form, 2, 6), data_of(form, 0, 2));
    int offset = form.grouped ? -7 : 0;
    const char *layers =
        text_of("{'type': 'tilelayer', 'name': 'Walls', 'width': 8, 'height': 8, 'offsety': %d, 'encoding': '%s', "
                "'compression': '%s', %s},"
                "{'type': 'objectgroup', 'offsety': %d, 'objects': [{'id': 4, 'x': 100.333333333333, 'y': 9, %s}]}",
                offset, form.encoding, form.compression, data, offset, door);
    if (form.grouped) layers = text_of("{'type': 'group', 'offsety': 7, 'layers': [%s]}", layers);
    return text_of(JSON_MAP "'infinite': %s, 'tilesets': [{'firstgid': 1, %s}], 'layers': [%s]}",
                   form.infinite ? "true" : "false", set, layers);
}

Test(forms, one_map_saved_in_every_way_makes_one_level) {
    const char *ways[][2] = {{"", ""},           {"csv", ""},        {"base64", ""},
                             {"base64", "zlib"}, {"base64", "gzip"}, {"base64", "zstd"}};
    for (size_t i = 0; i < 16 * COUNT_OF(ways); i++) {
        form form = {i & 1, i & 2, i & 4, i & 8, ways[i / 16][0], ways[i / 16][1]};
        const char *text = form.json ? as_json(form) : as_tmx(form), *level = level_of(text);
        cr_assert_str_eq(level,
                         "256 256 0 b 0 0 96 64 l b 192 224 256 256 p 3 128 64 160 96 128 96 p 3 64 128 32 160 64 160 "
                         "o 4 4:gate 4:door 24:{\"cost\":5,\"note\":\"a\\nb\"} 105.333 19 10 20 0 0 4 0 0 1 0 0 0 b "
                         "100.332 9 110.332 29",
                         "%s\nfrom %s", level, text);
    }
}

Test(forms, a_tile_s_shape_follows_each_flip) {
    const char *boxes[] = {"0 0 8 16",   "0 0 16 8",  "0 16 8 32",   "0 24 16 32",
                           "24 0 32 16", "16 0 32 8", "24 16 32 32", "16 24 32 32"};
    for (uint32_t flips = 0; flips < 8; flips++) {
        const char *level = level_of(text_of(MAP "<tileset firstgid='1' tilewidth='32' tileheight='32'><tile "
                                                 "id='0'><objectgroup><object width='8' height='16'/>"
                                                 "</objectgroup></tile></tileset><layer name='COLLISION' width='1' "
                                                 "height='1'><data encoding='csv'>%u</data></layer></map>",
                                             flips << 29 | 1));
        cr_assert_str_eq(level, text_of("256 256 0 b %s", boxes[flips]));
    }
}

Test(forms, objects_turn_about_their_origin_and_any_shape_is_a_wall) {
    cr_assert_str_eq(walls_of("<object x='100' y='100' width='40' height='10' rotation='90'/>"), "b 90 100 100 140");
    assert_contains(walls_of("<object width='100' height='10' rotation='30'/>"), "p 4 0 0 86.6016 50 ");
    cr_assert_str_eq(walls_of("<object x='10' y='10' width='40' height='40'><ellipse/></object>"), "c 30 30 20");
    assert_contains(walls_of("<object width='40' height='20'><ellipse/></object>"), "p 32 ");
    cr_assert_str_eq(walls_of("<object x='9' y='9'><polyline points='0,0 20,0'/></object>"), "b 8 8 30 10");
    /* A polygon that crosses itself has no inside, but its edges still stop things. */
    assert_contains(walls_of("<object><polygon points='0,0 20,20 20,0 0,20'/></object>"), "b 19 -1 21 21");
}

Test(forms, a_tile_object_hangs_from_its_bottom_left_and_takes_its_tile_s_class) {
    const char *map =
        MAP "<tileset firstgid='5' tilewidth='9' tileheight='9' %s><tile id='1' type='crate'><image width='20' "
            "height='10'/>"
            "<properties><property name='collides' type='bool' value='true'/></properties></tile></tileset>"
            "<objectgroup><object gid='6' x='100' y='100'/></objectgroup></map>";
    assert_contains(level_of(text_of(map, "")),
                    "o 1 0: 5:crate 17:{\"collides\":true} 110 95 20 10 0 0 1 0 1 1 0 0 0 b 100 90 120 100");
    assert_contains(level_of(text_of(map, "objectalignment='center'")), "b 90 95 110 105");
}

Test(forms, a_list_of_layers_outranks_names_and_a_small_map_is_walled_in) {
    const char *map = MAP_OF("width='2' height='8'") PLAIN
        "<layer name='walls' width='2' height='1'><data encoding='csv'>1,0</data></layer>"
        "<group name='Rock'><layer width='2' height='1'><data encoding='csv'>0,1</data></layer></group></map>";
    cr_assert_str_eq(level_of(map), "256 256 0 b 0 0 32 32 b 64 0 256 256");
    cr_assert_str_eq(read_with(map, (map_options){NULL, {(const char *[]){"Rock"}, 1}, 4}),
                     "256 1024 0 b 128 0 256 128");
    assert_contains(read_with(map, (map_options){NULL, {(const char *[]){"Rokc"}, 1}, 1}),
                    "map:1:1: map.solid names the layer 'Rokc', which this map does not have; did you mean 'Rock'?");
}

Test(forms, an_infinite_map_starts_at_its_furthest_tile) {
    assert_contains(level_of(MAP_OF("width='8' height='8' infinite='1'") PLAIN
                             "<layer name='walls'><data encoding='csv'><chunk x='-4' y='0' "
                             "width='4' height='1'>0,0,1,0</chunk></data></layer><layer><data "
                             "encoding='csv'/></layer><objectgroup><object x='1'/></objectgroup></map>"),
                    "320 256 0 b 0 0 32 32 o 1 0: 0: 2:{} 65 0 ");
}

static const char *layer_with(const char *attributes, const char *data) {
    return text_of(MAP PLAIN "\n<layer name='L' width='8' height='8'><data %s>%s</data></layer></map>", attributes,
                   data);
}

Test(forms, a_refusal_has_the_file_the_place_and_the_cause) {
    static const uint32_t gids[64] = {1, 2, 3};
    const char *zlib = "encoding='base64' compression='zlib'", *zstd = "encoding='base64' compression='zstd'";
    const char *small = MAP PLAIN "<layer name='L' width='2' height='2'><data %s>%s</data></layer></map>";
    save("broken.tsx", "<tileset>\n<tile");
    const char *cases[][2] = {
        {"\n<map orientation='isometric'/>", "map:2:1: the map is isometric"},
        {"{'data': [1,\n2],\n'orientation': 'hexagonal'}", "map:3:16: the map is hexagonal"},
        {MAP "\n<tileset firstgid='1' source='gone.tsx'/></map>", "map:2:1: its tileset is missing"},
        {MAP "<tileset firstgid='1' source='broken.tsx'/></map>", "broken.tsx:2:1: the file is cut short"},
        {MAP "<tileset firstgid='1' source='map'/><layer/></map>", "is not a tileset"},
        {MAP "<tileset firstgid='1' source='.'/></map>", "only a regular file"},
        {MAP "<objectgroup><object template='gone.tx'/></objectgroup></map>", "its template is missing"},
        {MAP "<layer width='1' height='1'><data encoding='csv'>7</data></layer></map>",
         "tile 7 at column 0, row 0 is in no tileset"},
        {layer_with("encoding='csv'", "1,2,3"), "map:2:1: layer 'L': its data is cut short: it has 3 of 64 tiles"},
        {layer_with("encoding='csv'", "1,x"), "tile 2 of its data"},
        {layer_with("encoding='base64'", base64_of(gids, 60, "")), "it has 60 of 64"},
        {layer_with(zlib, text_of("%.16s", base64_of(gids, 64, "zlib"))), "cut short"},
        {layer_with(zstd, text_of("%.16s", base64_of(gids, 64, "zstd"))), "cut short"},
        {text_of(small, zlib, base64_of(gids, 64, "zlib")), "more than its 4 tiles"},
        {text_of(small, zstd, base64_of(gids, 64, "zstd")), "more than its 4 tiles"},
        {MAP_OF("width='99999' height='99999'") "</map>", "the limit is an area of 4096 by 4096"},
        {MAP "<layer width='99999' height='99999'/></map>", "the limit is an area of 4096 by 4096"},
        {"<!DOCTYPE map [<!ENTITY x SYSTEM 'broken.tsx'>]>" MAP "&x;</map>", "may not declare entities"},
        {MAP "<layer", "the file is cut short"},
        {"", "the file is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_contains(level_of(cases[i][0]), cases[i][1]);
}
