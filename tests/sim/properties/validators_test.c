/* Each of a world's indexes is damaged in turn, and its validator must object. */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/systems/solids/index.h"
#include "sim/validate.h"
#include "tests/sim/properties/chaos.h"

TestSuite(validators, .timeout = TIMEOUT_S);

/* Returns true in the child. The parent waits for the child to fail an assertion that mentions `complaint`. */
static bool in_child(const char *damage, const char *complaint) {
    FILE *said = tmpfile();
    cr_assert_not_null(said);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGABRT, SIG_DFL);
        dup2(fileno(said), STDERR_FILENO);
        return true;
    }
    int status = 0;
    char text[1024] = "";
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_geq(pread(fileno(said), text, sizeof text - 1, 0), 0);
    fclose(said);
    cr_assert(WIFSIGNALED(status) && strstr(text, complaint), "after %s: \"%s\"", damage, text);
    return false;
}

#define ASSERT_FOUND(world, damage, complaint) \
    if (in_child(#damage, complaint)) ((void)(damage), world_validate(world), _exit(0))

/* With one of everything, and small enough that every pool is validated at every tick. */
static orr_world *sound_world(void) {
    stage *s = stage_empty("actors.a.radius=5 actors.b.radius=5 orbs.capacity=16");
    stage_do(s, "join; join; place_ship ship=1 x=1000 y=1000 vx=10; add_terrain x=1060 y=1000 radius=10; "
                "add_terrain x=2000 y=1000 radius=10; spawn_orb x=500 y=500; spawn_orb x=500 y=900; "
                "spawn_roid x=100 y=100; spawn_roid x=900 y=100; spawn_asteroid x=3000 y=3000 vx=9 wz=1; "
                "spawn_actor type=a x=100 y=2000");
    stage_do(s, "show key=a text=a; ask ship=1 key=q text=q choices=yes,no");
    stage_step(s, 1);
    orr_world_hash(s->world);
    s->world->tick = 0;
    world_validate(s->world);
    return s->world;
}

Test(validators, links_must_be_those_of_the_terrain_as_it_is) {
    stage *s = stage_empty("");
    stage_do(s, "add_terrain layer=wall x=300 y=300 hx=10 hy=100");
    cr_assert_eq(orr_world_path(s->world, (orr_point){100, 300}, (orr_point){500, 300}, 10).points.count, 3);
    uint64_t changes = s->world->terrain.changes;
    stage_do(s, "add_terrain layer=wall x=300 y=300 hx=100 hy=10");
    s->world->tick = 0;
    ASSERT_FOUND(s->world, s->world->terrain.changes = changes, "graph_validate");
    world_validate(s->world);
}

Test(validators, a_grid_must_list_every_point_in_its_cell) {
    orr_world *world = sound_world();
    grid *grid = &world->orbs.grid;
    ASSERT_FOUND(world, grid->points[0].x += 128, "grid_bucket");
    ASSERT_FOUND(world, grid->heads[grid->links[0].bucket] = UINT32_MAX, "listed == count");
    ASSERT_FOUND(world, grid->heads[grid->links[0].bucket + 1] = 0, "head < count");
    ASSERT_FOUND(world, world->orbs.x[0]++, "grid_has_at");
    ASSERT_FOUND(world, world->orbs.widest = 0, "orbs->widest");
}

Test(validators, rows_must_be_in_id_order_and_where_their_grid_has_them) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, world->ships.rows[0].id = 3, "< row->id");
    ASSERT_FOUND(world, world->ships.rows[0].x++, "grid_has_at");
    ASSERT_FOUND(world, world->actors.widest = 1, "rows->widest");
    ASSERT_FOUND(world, world->actors.rows[0].type_index = 1, "actor->type");
}

Test(validators, the_terrains_tree_and_a_ships_nearby_shapes_must_hold_what_is_there) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, world->terrain.rows[1].bounds.max_x++, "covers");
    ASSERT_FOUND(world, world->terrain.rows[1].leaf++, ".leaf == node");
    ASSERT_FOUND(world, world->terrain.cover++, "terrain->cover");
    ASSERT_FOUND(world, world->ships.rows[0].nearby.count = 0, "terrain_query");
    ASSERT_FOUND(world, world->ships.rows[0].nearby.slots[0] = 1, "kept <");
}

Test(validators, the_rings_index_must_follow_its_roids) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, world->ring.edges.right[1]--, "edges->right");
    ASSERT_FOUND(world, world->ring.bucket_starts[0] = 1, "bucket_starts");
    ASSERT_FOUND(world, world->ring.live--, "ring->live");
}

Test(validators, the_margins_must_allow_for_every_asteroid) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, world->asteroids.vx[0] *= 2, "longest_move");
    ASSERT_FOUND(world, world->asteroids.wz[0] *= 2, "sharpest_turn");
    ASSERT_FOUND(world, world->asteroids.widest /= 2, "rocks->widest");
}

Test(validators, every_label_must_be_in_its_bucket_and_every_question_in_its_queue) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, memset(world->labels.buckets, 0, world->labels.pool.capacity * sizeof(uint32_t)), "buckets");
    ASSERT_FOUND(world, world->questions.rows[0].ship = 2, ".ship == ship->id");
    ASSERT_FOUND(world, world->ships.rows[0].questions.count = 0, "queued");
}

Test(validators, a_remembered_hash_must_be_told_of_every_change) {
    orr_world *world = sound_world();
    ASSERT_FOUND(world, world->ring.rows[0].hp++, "hash_run");
    ASSERT_FOUND(world, world->config->ship.thrust++, "hash_config");
}

Test(validators, a_changing_world_passes) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        dice dice = {seed};
        stage *s = chaos_stage(&dice, 0.1);
        for (int tick = 0; tick < 200; tick++) {
            chaos_queue(s, &dice, 0.1);
            stage_try(s);
            world_validate(s->world);
            orr_world_hash(s->world);
        }
        cr_assert_eq(orr_world_tick(s->world), 200);
        stage_destroy(s);
    }
}

Test(validators, the_index_of_contact_must_hold_each_circles_whole_leg) {
    circle circles[] = {{{.x = 50, .y = 50, .vx = 60, .radius = 5, .mass = 1, .drag = 1}},
                        {{.x = 90, .y = 50, .radius = 5, .mass = 1}}};
    contact_step step = {circles, COUNT_OF(circles), {.dt = 0.1, .width = 200, .height = 200}};
    circle_index *index = circle_index_create();
    circle_index_reserve(index, step.count);
    for (uint32_t slot = 0; slot < step.count; slot++) {
        contact_begin(&step, slot);
        circle_index_add(index, &circles[slot], slot);
    }
    circle_index_pair_up(index, &step);
    circle_index_validate(index);
    if (in_child("a longer leg", "farthest_from")) circles[0].travel.x++, circle_index_validate(index), _exit(0);
    if (in_child("a lost circle", "held ==")) circles[1].solid.mass = 0, circle_index_validate(index), _exit(0);
    circle_index_destroy(index);
}
