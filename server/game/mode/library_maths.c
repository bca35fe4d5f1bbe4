/* The parts of `math` whose last bit depends on the C library, made from base/maths.h, and a random stream that is
 * saved with the mode. */
#include "base/maths.h"
#include "server/game/mode/library.h"

static int give(lua_State *lua, double number) {
    lua_pushnumber(lua, number);
    return 1;
}

static orr_point direction_argument(lua_State *lua) {
    double angle = luaL_checknumber(lua, 1);
    if (!isfinite(angle)) return (orr_point){NAN, NAN};
    return direction_of(fabs(angle) > 1e6 ? fmod(angle, TAU) : angle);
}

static int math_sin(lua_State *lua) {
    return give(lua, direction_argument(lua).y);
}

static int math_cos(lua_State *lua) {
    return give(lua, direction_argument(lua).x);
}

static int math_tan(lua_State *lua) {
    orr_point direction = direction_argument(lua);
    return give(lua, direction.y / direction.x);
}

/* For a ratio from 0 to 1. Halving the angle twice leaves a series that reaches the last bit in a dozen terms. */
static double arctangent(double ratio) {
    for (int i = 0; i < 2; i++) ratio /= 1 + sqrt(1 + ratio * ratio);
    double sum = 0;
    for (int n = 25; n > 0; n -= 2) sum = 1.0 / n - sum * (ratio * ratio);
    return 4 * ratio * sum;
}

static double angle_of(double y, double x) {
    double across = fabs(x), up = fabs(y);
    double angle = up == 0        ? 0
                   : up == across ? PI / 4
                   : up < across  ? arctangent(up / across)
                                  : PI / 2 - arctangent(across / up);
    return copysign(x < 0 ? PI - angle : angle, y);
}

static int math_atan(lua_State *lua) {
    double y = luaL_checknumber(lua, 1);
    return give(lua, angle_of(y, luaL_optnumber(lua, 2, 1)));
}

static int math_asin(lua_State *lua) {
    double sine = luaL_checknumber(lua, 1);
    return give(lua, angle_of(sine, sqrt((1 - sine) * (1 + sine))));
}

static int math_acos(lua_State *lua) {
    double cosine = luaL_checknumber(lua, 1);
    return give(lua, angle_of(sqrt((1 - cosine) * (1 + cosine)), cosine));
}

static int math_exp(lua_State *lua) {
    double exponent = luaL_checknumber(lua, 1);
    return give(lua, isnan(exponent) ? exponent : exponential(exponent));
}

static double natural_log(double number) {
    if (number > 0) return isinf(number) ? number : logarithm(number);
    return number == 0 ? -INFINITY : NAN;
}

/* By squaring where the exponent is whole, which keeps small powers exact. */
static double raise_to(double base, double exponent) {
    if (exponent != floor(exponent) || fabs(exponent) > 1024) {
        double product = exponent * natural_log(base);
        return isnan(product) ? NAN : product == -INFINITY ? 0 : exponential(product);
    }
    double result = 1;
    for (unsigned bits = (unsigned)fabs(exponent); bits; bits >>= 1) {
        if (bits & 1) result *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

static int math_log(lua_State *lua) {
    double number = luaL_checknumber(lua, 1);
    if (lua_isnoneornil(lua, 2)) return give(lua, natural_log(number));
    double base = luaL_checknumber(lua, 2), result = natural_log(number) / natural_log(base);
    return give(lua, raise_to(base, floor(result + 0.5)) == number ? floor(result + 0.5) : result);
}

static int math_pow(lua_State *lua) {
    double base = luaL_checknumber(lua, 1);
    return give(lua, raise_to(base, luaL_checknumber(lua, 2)));
}

static uint64_t *stream_of(lua_State *lua) {
    const vm *self = vm_of(lua);
    if (!self->loaded) vm_fail(lua, "random numbers are for handlers; a mode is loaded before its match has a seed");
    return &self->data->random;
}

/* SplitMix64. */
static uint64_t draw(lua_State *lua) {
    uint64_t bits = *stream_of(lua) += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static int math_random(lua_State *lua) {
    int count = lua_gettop(lua);
    if (count == 0) return give(lua, (double)(draw(lua) >> 11) * 0x1p-53);
    if (count > 2) vm_fail(lua, "math.random takes up to two arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1, high = luaL_checkinteger(lua, count);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = draw(lua);
    uint64_t drawn = (uint64_t)low + (span ? bits % span : bits);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *lua) {
    *stream_of(lua) = (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

void library_replace_maths(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"sin", math_sin},   {"cos", math_cos},   {"tan", math_tan},       {"asin", math_asin},
        {"acos", math_acos}, {"atan", math_atan}, {"atan2", math_atan},    {"exp", math_exp},
        {"log", math_log},   {"pow", math_pow},   {"random", math_random}, {"randomseed", math_randomseed},
        {"sinh", NULL},      {"cosh", NULL},      {"tanh", NULL},          {"log10", NULL},
    };
    lua_getglobal(lua, "math");
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (functions[i].func)
            lua_pushcfunction(lua, functions[i].func);
        else
            lua_pushnil(lua);
        lua_setfield(lua, -2, functions[i].name);
    }
    lua_pop(lua, 1);
}
