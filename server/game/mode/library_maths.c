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
    if (fabs(angle) <= 1e6) return angle == 0 ? (orr_point){1, angle} : direction_of(angle);
    const double tau_shortfall = 2.4492935982947064e-16; /* Each whole turn adds it to what is left over. */
    double rest = fmod(angle, TAU);
    return direction_of(fmod(rest - (angle - rest) / TAU * tau_shortfall, TAU));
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
    if (ratio < 1e-300) return ratio;
    for (int i = 0; i < 2; i++) ratio /= 1 + sqrt(1 + ratio * ratio);
    double sum = 0;
    for (int n = 25; n > 0; n -= 2) sum = 1.0 / n - sum * (ratio * ratio);
    return 4 * ratio * sum;
}

static double angle_of(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double across = fabs(x), up = fabs(y);
    double angle = up == 0        ? 0
                   : up == across ? PI / 4
                   : up < across  ? arctangent(up / across)
                                  : PI / 2 - arctangent(across / up);
    return copysign(signbit(x) ? PI - angle : angle, y);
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

/* ---- Powers. A root such as pow(1000, 1/3) must round as it does in Lua, so these carry twice the digits. ---- */

typedef struct wide {
    double high, low;
} wide;

static const wide LN2 = {0.6931471805599453, 2.3190468138462996e-17};

static wide wide_sum(double a, double b) {
    double sum = a + b, part = sum - a;
    return (wide){sum, (a - (sum - part)) + (b - part)};
}

static wide wide_add(wide a, wide b) {
    wide sum = wide_sum(a.high, b.high);
    return wide_sum(sum.high, sum.low + a.low + b.low);
}

/* fma is exactly specified, unlike the rest of the C library's mathematics. */
static wide wide_multiply(wide a, wide b) {
    double product = a.high * b.high;
    return wide_sum(product, fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

static wide wide_divide(wide a, wide b) {
    double quotient = a.high / b.high;
    return wide_sum(quotient, wide_add(a, wide_multiply(b, (wide){-quotient})).high / b.high);
}

/* ln f = 2 atanh((f - 1) / (f + 1)) */
static wide wide_logarithm(double positive) {
    int twos;
    double fraction = frexp(positive, &twos);
    if (fraction < 0.7071) fraction = ldexp(positive, -(--twos));
    wide ratio = wide_divide(wide_sum(fraction, -1), wide_sum(fraction, 1)), square = wide_multiply(ratio, ratio),
         sum = {0};
    for (int n = 31; n > 0; n -= 2) sum = wide_add(wide_multiply(sum, square), wide_divide((wide){2}, (wide){n}));
    return wide_add(wide_multiply(LN2, (wide){twos}), wide_multiply(sum, ratio));
}

static double wide_exponential(wide exponent) {
    if (fabs(exponent.high) > 750) return exponent.high > 0 ? INFINITY : 0;
    double twos = floor(exponent.high / LN2.high + 0.5);
    wide rest = wide_add(exponent, wide_multiply(LN2, (wide){-twos})), sum = {1};
    for (int n = 17; n > 0; n--) sum = wide_add((wide){1}, wide_divide(wide_multiply(sum, rest), (wide){n}));
    return ldexp(sum.high, (int)twos);
}

static int math_exp(lua_State *lua) {
    double exponent = luaL_checknumber(lua, 1);
    return give(lua, isnan(exponent)         ? NAN
                     : fabs(exponent) <= 700 ? exponential(exponent)
                                             : wide_exponential((wide){exponent}));
}

static double natural_log(double number) {
    if (number > 0) return isinf(number) ? number : logarithm(number);
    return number == 0 ? -INFINITY : NAN;
}

static double raise_by_squaring(double base, double exponent) {
    double result = 1;
    for (unsigned bits = (unsigned)fabs(exponent); bits; bits >>= 1) {
        if (bits & 1) result *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

static double raise_to(double base, double exponent) {
    if (base == 1 || exponent == 0) return 1;
    bool whole = exponent == floor(exponent);
    double size = fabs(base), result = whole && fabs(exponent) <= 1024 ? raise_by_squaring(base, exponent) : 0;
    if (isnormal(result)) return result;
    if (isnan(base) || isnan(exponent) || (base < 0 && !whole && !isinf(base))) return NAN;
    if (size == 1)
        result = 1;
    else if (size == 0 || isinf(size) || fabs(exponent) > 1e30)
        result = (size > 1) == (exponent > 0) ? INFINITY : 0;
    else
        result = wide_exponential(wide_multiply(wide_logarithm(size), (wide){exponent}));
    return signbit(base) && fabs(fmod(exponent, 2)) == 1 ? -result : result;
}

static int math_log(lua_State *lua) {
    double number = luaL_checknumber(lua, 1);
    if (lua_isnoneornil(lua, 2)) return give(lua, natural_log(number));
    double base = luaL_checknumber(lua, 2), result = natural_log(number) / natural_log(base);
    return give(lua, isnormal(result) && isnormal(number) && raise_to(base, floor(result + 0.5)) == number
                         ? floor(result + 0.5)
                         : result);
}

static int math_pow(lua_State *lua) {
    double base = luaL_checknumber(lua, 1);
    return give(lua, raise_to(base, luaL_checknumber(lua, 2)));
}

/* ---- Random numbers ---- */

static uint64_t *stream_of(lua_State *lua) {
    vm *self = vm_of(lua);
    if (!self->loaded) vm_fail(lua, "random numbers are for handlers; a mode is loaded before its match has a seed");
    return self->bot ? &self->bot_random : &self->data->random;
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
    if (count == 1 && high == 0) { /* Any integer at all. */
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = draw(lua);
    uint64_t drawn = (uint64_t)low + (span ? bits % span : bits);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *lua) {
    uint64_t *stream = stream_of(lua);
    if (lua_isnone(lua, 1)) return 0; /* Lua would use the clock. */
    int whole;
    double real = luaL_checknumber(lua, 1);
    *stream = (uint64_t)lua_tointegerx(lua, 1, &whole);
    if (!whole) memcpy(stream, &real, sizeof real);
    return 0;
}

const luaL_Reg library_maths[] = {{"sin", math_sin},
                                  {"cos", math_cos},
                                  {"tan", math_tan},
                                  {"asin", math_asin},
                                  {"acos", math_acos},
                                  {"atan", math_atan},
                                  {"atan2", math_atan},
                                  {"exp", math_exp},
                                  {"log", math_log},
                                  {"pow", math_pow},
                                  {"random", math_random},
                                  {"randomseed", math_randomseed},
                                  {0}};
