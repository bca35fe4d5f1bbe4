#include "server/tools/reference/mode_api.h"

#include <ctype.h>
#include <stdio.h>

#include "proto/json/keys.h"
#include "proto/json/nest.h"
#include "server/daemon/settings/schema.h"
#include "server/game/mode/api.h"

/* ---- What has no schema. A test compares the names with a running mode's. ---- */

typedef struct function {
    const char *name;
    const char *parameters[7]; /* Each is a name, a space and a type. */
    const char *result, *doc;
} function;

static const function functions[] = {
    {"after",
     {"seconds number", "name string", "data? any"},
     NULL,
     "Calls `timer.NAME(data)` after that much game time, and at least a tick. A new round cancels timers."},
    {"every",
     {"seconds number", "name string", "data? any"},
     NULL,
     "Calls `timer.NAME(data)` each time that much has passed, until the round ends or it is cancelled."},
    {"cancel", {"name string"}, NULL, "Ends all the waiting timers of that name."},
    {"report", {"result table"}, NULL, "Sets the round's result, for a backend and for `--summary`."},
    {"world.tick", {0}, "integer", "Steps taken so far."},
    {"world.status", {0}, "Status", "The round, the ring and the arena."},
    {"world.tunable", {"key string"}, "any", "A tunable's value now, such as that of `ship.hp`."},
    {"world.teams", {0}, "Team[]", "The teams that have ships or a score."},
    {"world.count", {"kind? Kind", "type? string"}, "integer", "How many there are of a kind, or of a type of actor."},
    {"world.in_circle",
     {"x number", "y number", "radius number", "kind? Kind"},
     "Entity[]",
     "Those of a kind in a circle."},
    {"world.in_zone",
     {"zone integer|string", "kind? Kind"},
     "Entity[]",
     "Those of a kind in a zone, which is given by its id or its name."},
    {"world.clearance",
     {"x1 number", "y1 number", "x2 number", "y2 number", "radius? number"},
     "number",
     "The share of the way between two points that a ship, or a circle of that radius, could go before it met "
     "terrain."},
    {"world.raycast",
     {"x1 number", "y1 number", "x2 number", "y2 number"},
     "{x: number, y: number, nx: number, ny: number, id: integer}?",
     "Where a line first meets cover, with the outward normal and the terrain's id; or nil if nothing is in the way."},
    {"world.path",
     {"x1 number", "y1 number", "x2 number", "y2 number", "radius? number"},
     "{x: number, y: number}[]?",
     "The points of a short way that a ship, or a circle of that radius, can follow in straight lines. The last is the "
     "goal. It is nil if there is no way, or no room at either end."},
    {"world.objects",
     {"class? string"},
     "{id: integer, name: string, class: string, x: number, y: number, width: number, height: number, rotation: "
     "number, "
     "solid: boolean, visible: boolean, points: {x: number, y: number}[], properties: table}[]",
     "The objects of the round's map, or those of one class. `x` and `y` are the centre."},
    {"world.input", {"ship integer"}, "Input?", "What a ship is holding, in the fields of the `input` command."},
    {"world.abilities",
     {"ship integer"},
     "table<string, Ability>?",
     "A ship's abilities, under `weapon` and `ability1` to `ability4`. The gun is not among them."},
    {"world.ammo", {"ship integer", "pool string"}, "integer?", "What a ship has in a pool."},
    {"world.effects",
     {"id integer", "kind? \"ship\"|\"actor\""},
     "table<string, number>?",
     "The seconds that are left of each effect on a ship or an actor."},
};

typedef struct member {
    const char *name, *type, *doc;
} member;

static const member team_members[] = {
    {"team", "integer", "Its number."},
    {"score", "integer", "What add_score has given it."},
    {"ships", "integer", "How many ships it has."},
};

static const member ability_members[] = {
    {"name", "string", "Its name."},
    {"cooldown_s", "number", "What is left of its cooldown, at the normal rate."},
    {"reload_s", "number", "What is left of its reload, or 0."},
    {"uses", "integer", "The ship's uses of it this round."},
    {"loaded", "integer?", "Uses before the next reload, if it has a magazine."},
    {"ammo", "integer?", "What is in its pool, if it has one."},
};

static const member refusal_members[] = {
    {"tick", "integer", "When."},
    {"cmd", "string", "The command's name."},
    {"fields", "table", "Its fields, as they were given."},
    {"reason", "string", "Why the world refused it."},
    {"at", "string", "The file and line that gave it."},
};

static const member question_members[] = {
    {"key", "string", "Its name, from `ask`."},
    {"text", "string", "The question."},
    {"choices", "string[]", "Its choices."},
};

#define PLACE "{x: number, y: number}"
static const member orders_members[] = {
    {"go", PLACE "|false?", "Where to go, and with `vx` and `vy` how to be moving there. False stands still."},
    {"attack", "Ship|Actor|" PLACE "|false?", "What to attack, and without `go` to close in on. False holds fire."},
    {"aim", PLACE "?", "Where to point, whatever it attacks."},
    {"press", "integer|\"fire\"|table|false?",
     "An action button, fire, or a list of them. It presses no other action button."},
    {"choose", "integer|string?", "The number or the text of its answer to the open question."},
};

/* For members that a dump lacks, or gives in another form. */
static const char *const meanings[][2] = {
    {"vx", "Velocity."},
    {"vy", "Velocity."},
    {"radius", "Radius."},
    {"max_hp", "Hit points when whole."},
    {"shielded", "Whether its shield is up."},
    {"weapon", "What its fire button uses: an ability, `default` for the gun, or empty."},
    {"dashing", "Whether it is in a dash."},
    {"ability", "The ability that fired it, or empty."},
    {"ship", "The ship that it belongs to, or 0."},
    {"tick", "Steps taken so far."},
    {"round", "The round, from 1."},
    {"phase_start_tick", "When this phase began."},
    {"phase_end_tick", "When it will end, or 0 with no time limit."},
    {"roids", "Roids left in the ring."},
    {"integrity", "Roids left, as a share of a whole ring."},
    {"talents", "Talent points."},
    {"ring_multiplier", "The multiplier on damage and collected XP."},
    {"arena_x", "The centre of the sealed arena."},
    {"arena_y", "The centre of the sealed arena."},
    {"arena_half", "Half its side, or 0 when there is none."},
};

static const char *meaning_of(const char *name, const orr_schema *dumped) {
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(name, meanings[i][0]) == 0) return meanings[i][1];
    const orr_field *field = dumped ? orr_schema_find(dumped, name) : NULL;
    return field ? field->doc : "";
}

/* ---- Names and types ---- */

typedef struct words {
    char text[400];
} words;

/* AddTerrain for add_terrain. */
static words class_name(const char *name, const char *suffix) {
    words made = {0};
    size_t size = 0;
    for (const char *letter = name; *letter; letter++)
        if (*letter != '_')
            made.text[size++] = (char)(letter == name || letter[-1] == '_' ? toupper(*letter) : *letter);
    snprintf(made.text + size, sizeof made.text - size, "%s", suffix);
    return made;
}

static words type_of(const orr_field *field) {
    static const char *const names[] = {
        [ORR_BOOL] = "boolean",   [ORR_INT] = "integer",         [ORR_REAL] = "number",
        [ORR_TEXT] = "string",    [ORR_INTS] = "integer[]",      [ORR_POINTS] = "number[][]",
        [ORR_TEXTS] = "string[]", [ORR_BITS] = "integer|string", [ORR_SCORES] = "{ship: integer, score: integer}[]",
        [ORR_ANY] = "any",        [ORR_TABLE] = "table",
    };
    if (field->type == ORR_SHAPES) return class_name(field->item->name, "[]");
    words made = {0};
    if (!field->choices) snprintf(made.text, sizeof made.text, "%s", names[field->type]);
    for (const char *const *choice = field->choices; choice && *choice; choice++) {
        size_t size = strlen(made.text);
        snprintf(made.text + size, sizeof made.text - size, "%s\"%s\"", size ? "|" : "", *choice);
    }
    return made;
}

/* ---- The tables that `world` returns, in either form ---- */

typedef struct style {
    void (*begin)(const char *name);
    void (*member)(member row);
} style;

static void print_members(const style *style, const char *name, const member *rows, size_t count) {
    style->begin(name);
    for (size_t i = 0; i < count; i++) style->member(rows[i]);
}

static void print_layout(const style *style, orr_wire_layout layout, const orr_schema *dumped, bool repeats) {
    static const char *const types[] = {[ORR_WIRE_REAL] = "number",
                                        [ORR_WIRE_INT] = "integer",
                                        [ORR_WIRE_FLAG] = "boolean",
                                        [ORR_WIRE_TEXT] = "string",
                                        [ORR_WIRE_ENUM] = "string"};
    for (const orr_wire_field *row = layout.fields; row < layout.fields + layout.count; row++) {
        /* Some kinds repeat the radius that every entity has. */
        if (repeats && strcmp(row->name, "radius") == 0) continue;
        if (row->form < COUNT_OF(types) && types[row->form])
            style->member((member){row->name, types[row->form], meaning_of(row->name, dumped)});
    }
}

static void print_tables(const style *style) {
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        style->begin(class_name(orr_kind_name(kind), "").text);
        const orr_schema *dumped =
            orr_state_schema_find(kind == ORR_ROID ? "ring.roids" : orr_kind_describe(kind)->plural);
        orr_wire_layout parts[API_ENTITY_PARTS];
        api_entity_layout(kind, parts);
        for (size_t i = 0; i < API_ENTITY_PARTS; i++) print_layout(style, parts[i], dumped, i > 0);
    }
    style->begin("Status");
    style->member((member){"phase", "\"playing\"|\"intermission\"", "Whether the round is over."});
    print_layout(style, api_status_layout(), NULL, false);
    print_members(style, "Ability", ability_members, COUNT_OF(ability_members));
    print_members(style, "Team", team_members, COUNT_OF(team_members));
    print_members(style, "Question", question_members, COUNT_OF(question_members));
    print_members(style, "Orders", orders_members, COUNT_OF(orders_members));
    print_members(style, "Refusal", refusal_members, COUNT_OF(refusal_members));
}

static void each_function(void (*print)(const function *)) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) print(&functions[i]);
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        const char *single = orr_kind_name(kind), *plural = orr_kind_describe(kind)->plural;
        words name;
        snprintf(name.text, sizeof name.text, "world.%s", single);
        if (strcmp(single, plural) != 0)
            print(&(function){name.text,
                              {kind == ORR_ZONE ? "id integer|string" : "id integer"},
                              class_name(single, "?").text,
                              kind == ORR_ZONE ? "The one with that id or name, or nil."
                                               : "The one with that id, or nil."});
        snprintf(name.text, sizeof name.text, "world.%s", plural);
        print(&(function){name.text,
                          {kind == ORR_ACTOR ? "type? string" : NULL},
                          class_name(single, "[]").text,
                          kind == ORR_ACTOR ? "All of them, or those of one type." : "All of them."});
    }
}

static void print_call(const function *row) {
    printf("%s(", row->name);
    for (const char *const *parameter = row->parameters; *parameter; parameter++)
        printf("%s%.*s", parameter == row->parameters ? "" : ", ", (int)strcspn(*parameter, "? "), *parameter);
    putchar(')');
}

/* ---- The page ---- */

static void print_cell(const char *code) {
    fputs("| `", stdout);
    for (; *code; code++) printf("%s%c", *code == '|' ? "\\" : "", *code);
    fputs("` ", stdout);
}

static void begin_table(const char *name) {
    printf("\n### `%s`\n\n| Member | Type | Meaning |\n|---|---|---|\n", name);
}

static void print_member_row(member row) {
    print_cell(row.name);
    print_cell(row.type);
    printf("| %s |\n", row.doc);
}

static void print_function_row(const function *row) {
    fputs("| `", stdout);
    print_call(row);
    fputs("` ", stdout);
    print_cell(row->result ? row->result : "nil");
    printf("| %s |\n", row->doc);
}

static void print_schema_row(const char *table, const orr_schema *schema, const char *anchor) {
    printf("| [`%s.%s`](commands.md#%s%s) | ", table, schema->name, schema->name, anchor);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        printf(field->required && !*anchor ? "%s**`%s`**" : "%s`%s`", i ? ", " : "", field->name);
    }
    printf(" | %s |\n", schema->doc);
}

void print_mode_page(void) {
    fputs(
        "# Mode reference\n\n<!-- " GENERATED_BY " -->\n\n"
        "All that a [mode](modes.md) can call, handle and read. The [tutorial](tutorial.md) shows it in use, and sets\n"
        "up an editor with the same facts.\n\n"
        "## Functions\n\nA `kind` is that of [a table below](#tables) in lower case, and `\"ship\"` if it is left out. "
        "Lists are in id order.\n\n| Call | Returns | Meaning |\n|---|---|---|\n",
        stdout);
    each_function(print_function_row);
    fputs(
        "\n## Commands\n\n`cmd.NAME{…}` gives a command, which the next step applies. Fields in bold are required, and "
        "each link\nleads to the defaults and ranges.\n\n| Command | Fields | Meaning |\n|---|---|---|\n",
        stdout);
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++) print_schema_row("cmd", schema, "");
    fputs(
        "\n## Handlers\n\n`function on.NAME(event)` is called after a step, for each such event. Every event also has "
        "`tick`.\n\n| Handler | Fields of `event` | When |\n|---|---|---|\n"
        "| `on.tick` | | After every step. |\n"
        "| `on.reload` | | New code has taken over a match that is under way. |\n"
        "| `on.refused` | Those of a [`Refusal`](#refusal) | The world refused one of the mode's commands. |\n",
        stdout);
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++) print_schema_row("on", schema, "-event");
    fputs("\n`function bot.think(ship, question)` is given a [`Ship`](#ship) and any open [`Question`](#question), and "
          "may return\n"
          "[`Orders`](#orders). [Modes](modes.md#bots) has the rules.\n",
          stdout);
    fputs("\n## Tables\n\nEach is a copy, so changing it changes nothing in the world.\n", stdout);
    print_tables(&(style){begin_table, print_member_row});
}

/* ---- The definitions ---- */

static void begin_class(const char *name) {
    printf("\n---@class %s\n", name);
}

static void define_field(const char *name, bool optional, const char *type, const char *doc) {
    printf("---@field %s%s %s%s%s\n", name, optional ? "?" : "", type, *doc ? " # " : "", doc);
}

static void define_member(member row) {
    define_field(row.name, false, row.type, row.doc);
}

static void define_function(const function *row) {
    printf("\n---%s\n", row->doc);
    for (const char *const *parameter = row->parameters; *parameter; parameter++) printf("---@param %s\n", *parameter);
    if (row->result) printf("---@return %s\n", row->result);
    fputs("function ", stdout);
    print_call(row);
    puts(" end");
}

static void define_schema(const orr_schema *schema, const char *suffix, bool has_defaults) {
    begin_class(class_name(schema->name, suffix).text);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        define_field(field->name, has_defaults && !field->required, type_of(field).text, field->doc);
    }
}

static void define_commands(void) {
    const orr_schema *schema;
    for (orr_command_type type = 0; (schema = orr_command_schema(type)); type++) {
        define_schema(schema, "", true);
        printf("\n---%s\n---@param fields%s %s\nfunction cmd.%s(fields) end\n", schema->doc,
               schema->field_count ? "" : "?", class_name(schema->name, "").text, schema->name);
    }
}

static void define_handlers(void) {
    const orr_schema *schema;
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++) {
        define_schema(schema, "Event", false);
        define_field("tick", false, "integer", "When.");
    }
    begin_class("(exact) Handlers");
    define_field("tick", true, "fun()", "After every step.");
    define_field("reload", true, "fun()", "New code has taken over a match that is under way.");
    define_field("refused", true, "fun(event: Refusal)", "The world refused one of the mode's commands.");
    for (orr_event_type type = 0; (schema = orr_event_schema(type)); type++)
        printf("---@field %s? fun(event: %s) # %s\n", schema->name, class_name(schema->name, "Event").text,
               schema->doc);
    puts("\n---@type Handlers\non = {}");
    begin_class("(exact) Bot");
    define_field("think", true, "fun(ship: Ship, question: Question?): Orders?",
                 "What a bot should do. It only reads.");
    puts("\n---@type Bot\nbot = {}");
}

static void define_config(void) {
    orr_config *config = settings_sample_config();
    buffer sections = {0};
    char key[ORR_KEY_SIZE], section[ORR_KEY_SIZE] = "";
    const orr_field *row;
    for (size_t i = 0; (row = orr_config_key(config, i, key)); i++) {
        const orr_schema *named = keys_named_section(key);
        if (named && (!strstr(key, "." SETTINGS_SAMPLE_NAME) || strstr(key, "params.") == key)) continue;
        if (!*section || !dotted_within(key, section)) {
            snprintf(section, sizeof section, "%.*s", (int)(strrchr(key, '.') - key), key);
            words top;
            snprintf(top.text, sizeof top.text, "%.*s", (int)strcspn(key, "."), key);
            words name = class_name(top.text, "Config");
            begin_class(name.text);
            buffer_format(&sections, named ? "---@field %s? table<string, %s>\n" : "---@field %s? %s\n", top.text,
                          name.text);
        }
        define_field(dotted_within(key, section), true, type_of(row).text, row->doc);
    }
    printf("\n---@class Config\n%s\n---Tunables, which outrank the built-in defaults.\n---@type Config\nconfig = {}\n",
           buffer_text(&sections));
    buffer_free(&sections);
    orr_config_destroy(config);
}

void print_mode_definitions(void) {
    fputs("---@meta\n-- " GENERATED_BY "\n\n"
          "---Commands for the world, which its next step applies.\ncmd = {}\n\n"
          "---What can be read of the world.\nworld = {}\n\n"
          "---The functions that `after` and `every` call.\n---@type table<string, fun(data: any)>\ntimer = {}\n\n"
          "---What the mode remembers: numbers, text, bools and tables of them.\nstate = {}\n\n"
          "---For what can be made again, such as a library's objects. It may be emptied at any tick.\ncache = {}\n\n"
          "---The mode's own tunables, with their defaults.\nparams = {}\n\n---@alias Kind ",
          stdout);
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) printf("%s\"%s\"", kind ? "|" : "", orr_kind_name(kind));
    fputs("\n---@alias Entity ", stdout);
    for (orr_kind kind = 0; orr_kind_name(kind); kind++)
        printf("%s%s", kind ? "|" : "", class_name(orr_kind_name(kind), "").text);
    putchar('\n');
    each_function(define_function);
    print_tables(&(style){begin_class, define_member});
    define_commands();
    define_handlers();
    define_config();
}
