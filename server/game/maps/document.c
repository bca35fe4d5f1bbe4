/* Tiled's two syntaxes hold the same things under nearly the same names. So XML is turned into the tree that JSON would
 * have given, and one reader serves both. */
#include <expat.h>
#include <string.h>

#include "base/text.h"
#include "host/headroom.h"
#include "server/game/maps/tiled.h"

/* What parsing takes at most, with the parser's own copies. */
#define VALUE_BYTES 320
#define UNCHECKED_VALUES 100000
#define MEMBERS_MAX 1024 /* Finding one is a scan. */

/* ---- XML ---- */

typedef struct element {
    json_node *node; /* NULL if it is passed over. */
    const char *tag;
} element;

typedef struct xml_reader {
    XML_Parser parser;
    const char *source;
    arena *memory;
    problems *problems;
    element open[JSON_DEPTH_MAX];
    size_t depth, values;
    size_t values_max;
    buffer text; /* Of the innermost element that may have any. */
    bool failed;
    json_node *root;
} xml_reader;

/* Where an element goes in its parent: into a list, or under a key, or else its attributes join the parent's. */
static const struct rule {
    const char *parent, *tag, *list, *key, *type;
} rules[] = {
    {"tile", "objectgroup", .key = "objectgroup"},
    {"template", "tileset", .key = "tileset"},
    {"template", "object", .key = "object"},
    {"map", "tileset", "tilesets"},
    {"tileset", "tile", "tiles"},
    {"tileset", "tileoffset", .key = "tileoffset"},
    {"tile", "animation"},
    {"animation", "frame", "animation"},
    {"objectgroup", "object", "objects"},
    {"layer", "data"},
    {"data", "chunk", "chunks"},
    {"properties", "property", "properties"},
    {"property", "item", "items"},
    {"item", "item", "items"},
    {NULL, "properties"},
    {NULL, "image", .key = "image"},
    {NULL, "layer", "layers", .type = "tilelayer"},
    {NULL, "objectgroup", "layers", .type = "objectgroup"},
    {NULL, "imagelayer", "layers", .type = "imagelayer"},
    {NULL, "group", "layers", .type = "group"},
    {"object", "ellipse", .key = "ellipse"},
    {"object", "capsule", .key = "capsule"},
    {"object", "point", .key = "point"},
    {"object", "text", .key = "text"},
    {"object", "polygon", .key = "polygon"},
    {"object", "polyline", .key = "polyline"},
};

static place here(const xml_reader *self) {
    return (place){self->source, (uint32_t)XML_GetCurrentLineNumber(self->parser),
                   (uint32_t)XML_GetCurrentColumnNumber(self->parser) + 1};
}

static void stop(xml_reader *self, const char *cause) {
    if (!self->failed) problems_add(self->problems, here(self), "%s", cause);
    self->failed = true;
    XML_StopParser(self->parser, XML_FALSE);
}

static const char *keep(xml_reader *self, const char *text) {
    return arena_text(self->memory, text, strlen(text));
}

/* Children are linked newest first, until their element ends. */
static json_node *add(xml_reader *self, json_node *parent, const char *key, json_type type, const char *text) {
    if (++self->values > self->values_max) stop(self, "the map has over 4,000,000 elements and attributes");
    json_node *node = arena_alloc(self->memory, 1, sizeof *node);
    *node = (json_node){type, .text = text, .key = key, .place = parent ? parent->place : here(self)};
    if (!parent) return node;
    node->next = parent->first;
    parent->first = node;
    parent->count++;
    return node;
}

static void put_in_order(json_node *parent) {
    json_node *ordered = NULL;
    for (json_node *node = (json_node *)parent->first, *next; node; ordered = node, node = next) {
        next = (json_node *)node->next;
        node->next = ordered;
        put_in_order(node);
    }
    parent->first = ordered;
}

static json_node *place_element(xml_reader *self, const element *parent, const char *tag) {
    const struct rule *rule = rules, *end = rules + COUNT_OF(rules);
    while (rule < end && (strcmp(rule->tag, tag) != 0 || (rule->parent && strcmp(rule->parent, parent->tag) != 0)))
        rule++;
    if (rule == end || !parent->node) return NULL;
    if (!rule->list && !rule->key) return parent->node;
    json_node *owner = rule->list ? (json_node *)json_member(parent->node, rule->list) : parent->node;
    if (!owner || (rule->list && owner->type != JSON_ARRAY))
        owner = add(self, parent->node, rule->list, JSON_ARRAY, NULL);
    json_node *node = add(self, owner, rule->key, JSON_OBJECT, NULL);
    node->place = here(self);
    if (rule->type) add(self, node, "type", JSON_TEXT, rule->type);
    return node;
}

static bool holds_tiles(const element *element) {
    return strcmp(element->tag, "data") == 0 || strcmp(element->tag, "chunk") == 0;
}

static void begin_element(void *context, const char *tag, const char **attributes) {
    xml_reader *self = context;
    if (self->depth == JSON_DEPTH_MAX) stop(self, "elements are nested over 64 deep");
    if (self->failed) return;
    const element *parent = self->depth ? &self->open[self->depth - 1] : NULL;
    if (parent && holds_tiles(parent) && strcmp(tag, "tile") == 0) {
        while (*attributes && strcmp(*attributes, "gid") != 0) attributes += 2;
        buffer_format(&self->text, "%s,", *attributes ? attributes[1] : "0");
        self->open[self->depth++] = (element){NULL, "tile"};
        return;
    }
    json_node *node =
        parent ? place_element(self, parent, tag) : (self->root = add(self, NULL, NULL, JSON_OBJECT, NULL));
    self->open[self->depth++] = (element){node, node ? keep(self, tag) : ""};
    if (!parent) add(self, node, "type", JSON_TEXT, self->open[0].tag);
    for (; node && *attributes && !self->failed; attributes += 2)
        add(self, node, keep(self, attributes[0]), JSON_TEXT, keep(self, attributes[1]));
    if (node && (node->count > MEMBERS_MAX || (parent && parent->node->count > MEMBERS_MAX)))
        stop(self, "an element has over 1,024 attributes and parts");
    if (node) self->text.size = 0;
}

static void take_text(void *context, const char *text, int length) {
    buffer_append(&((xml_reader *)context)->text, text, (size_t)length);
}

static void end_element(void *context, const char *tag) {
    xml_reader *self = context;
    if (self->failed) return;
    const element *ended = &self->open[--self->depth];
    const char *key = holds_tiles(ended) ? "data" : strcmp(tag, "property") == 0 ? "value" : NULL;
    if (key && ended->node && !json_member(ended->node, key))
        add(self, ended->node, key, JSON_TEXT, keep(self, buffer_text(&self->text)))->place = here(self);
}

/* Tiled declares none, and one could name another file or grow without end. */
static void refuse_entity(void *context, const char *name, int is_parameter, const char *value, int length,
                          const char *base, const char *system_id, const char *public_id, const char *notation) {
    (void)name, (void)is_parameter, (void)value, (void)length, (void)base, (void)system_id, (void)public_id;
    (void)notation;
    stop(context, "a map may not declare entities");
}

/* An `encoding` outranks the one that the file declares. */
static const json_node *parse_xml(xml_reader *self, const buffer *bytes, const char *encoding) {
    self->parser = XML_ParserCreate(encoding);
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, begin_element, end_element);
    XML_SetCharacterDataHandler(self->parser, take_text);
    XML_SetEntityDeclHandler(self->parser, refuse_entity);
    if (XML_Parse(self->parser, (const char *)bytes->data, (int)bytes->size, XML_TRUE) != XML_STATUS_OK) {
        enum XML_Error fault = XML_GetErrorCode(self->parser);
        bool cut = fault == XML_ERROR_NO_ELEMENTS || fault == XML_ERROR_UNCLOSED_TOKEN;
        stop(self, cut ? "the file is cut short" : XML_ErrorString(fault));
    }
    XML_ParserFree(self->parser);
    buffer_free(&self->text);
    if (self->failed) return NULL;
    put_in_order(self->root);
    return self->root;
}

/* ---- JSON ---- */

/* Turns each "data": [1, 2] into "data": "1, 2" where it lies, since a node for each tile would take 300 bytes. Line
 * breaks move to just after the text, so that later places keep their lines. */
static void quote_tile_lists(char *text) {
    static const char key[] = "\"data\"", blank[] = " \t\r\n";
    while ((text = strstr(text, key))) {
        char *colon = text + strlen(key) + strspn(text + strlen(key), blank);
        char *open = text = colon + (*colon == ':') + strspn(colon + (*colon == ':'), blank);
        if (*colon != ':' || *open != '[') continue;
        char *close = open + 1 + strspn(open + 1, "0123456789, \t\r\n"), *kept = open + 1;
        if (*close != ']') continue;
        size_t breaks = 0;
        for (const char *at = kept; at < close; at++) {
            breaks += *at == '\n';
            if (*at != '\n') *kept++ = (char)(*at < ' ' ? ' ' : *at);
        }
        *open = *kept = '"';
        memset(kept + 1, '\n', breaks);
        text = close;
    }
}

static size_t count_of(const buffer *bytes, const char *marks) {
    size_t count = 0;
    bool quoted = false;
    for (const char *at = (char *)bytes->data, *end = at + bytes->size; at < end; at++) {
        quoted ^= *at == '"' && marks[0] == ',';
        if (quoted)
            at += *at == '\\';
        else
            count += *at == marks[0] || *at == marks[1] || *at == marks[2];
    }
    return count;
}

static bool convert_to_utf8(buffer *bytes, const char *source, problems *problems) {
    buffer text = {0};
    orr_error error;
    bool good = text_decode(bytes->data, bytes->size, &text, &error);
    buffer_free(bytes);
    *bytes = text;
    return good || PROBLEM(problems, (place){source}, "%s", error.message);
}

const json_node *tiled_document(buffer *bytes, const char *source, size_t *values_left, arena *memory,
                                problems *problems) {
    bool converted = text_is_utf16(bytes->data, bytes->size);
    if (converted && !convert_to_utf8(bytes, source, problems)) return NULL;
    const char *text = buffer_text(bytes);
    size_t first = 0;
    while (first < bytes->size && strchr(" \t\r\n\xef\xbb\xbf", text[first])) first++;
    bool xml = text[first] == '<';
    if (!xml) quote_tile_lists((char *)bytes->data);
    size_t known = problems->count,
           values = (size_t)least_int((int64_t)count_of(bytes, xml ? "<==" : ",[{"), TILED_VALUES_MAX + 1);
    orr_error error;
    if (first == bytes->size) {
        problems_add(problems, (place){source}, "the file is empty, as it may be while it is being saved");
    } else if (!xml && values > *values_left) {
        problems_add(problems, (place){source}, "the map has over 4,000,000 values");
    } else if (values > UNCHECKED_VALUES &&
               !headroom_check((memory_need){values * VALUE_BYTES, values * VALUE_BYTES}, &error)) {
        problems_add(problems, (place){source}, "%s", error.message);
    } else {
        xml_reader reader = {.source = source, .memory = memory, .problems = problems, .values_max = *values_left};
        const json_node *root = xml ? parse_xml(&reader, bytes, converted ? "UTF-8" : NULL)
                                    : json_parse(text, bytes->size, source, memory, problems);
        if (problems->count > known) return NULL;
        *values_left -= xml ? reader.values : values;
        return root;
    }
    return NULL;
}
