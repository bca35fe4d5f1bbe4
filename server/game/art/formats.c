#include "server/game/art/formats.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

#define SOUND_SECONDS_MAX 900
#define RATE_MIN 3000 /* What every browser decodes. */
#define RATE_MAX 192000
#define CHANNELS_MAX 8
#define OGG_HEADER_SIZE 27

typedef struct sound_facts {
    uint64_t rate, channels, samples;
} sound_facts;

static bool has(const buffer *bytes, size_t at, const char *mark) {
    return at + strlen(mark) <= bytes->size && memcmp(bytes->data + at, mark, strlen(mark)) == 0;
}

/* Little-endian, as in both formats. */
static uint64_t number_at(const buffer *bytes, size_t at, size_t size) {
    uint64_t number = 0;
    while (size-- > 0) number = number << 8 | (at + size < bytes->size ? bytes->data[at + size] : 0);
    return number;
}

bool format_refuse(const buffer *bytes, const char *wanted, orr_error *error) {
    static const struct {
        size_t at;
        const char *mark, *name;
    } kinds[] = {
        {1, "PNG", "a PNG"},
        {0, "\xff\xd8\xff", "a JPEG"},
        {0, "GIF8", "a GIF"},
        {8, "WEBP", "a WebP"},
        {8, "WAVE", "a WAV"},
        {0, "OggS", "an Ogg"},
        {0, "ID3", "an MP3"},
        {0, "\xff\xfb", "an MP3"},
        {0, "fLaC", "a FLAC"},
        {4, "\xe0\xa5", "Aseprite's own file, from which to export a sheet"},
        {0, "version https://git-lfs", "a pointer of Git LFS, whose file was never fetched"},
    };
    if (bytes->size == 0) return FAIL(error, "it is empty");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (has(bytes, kinds[i].at, kinds[i].mark)) return FAIL(error, "it is not %s, but %s", wanted, kinds[i].name);
    return FAIL(error, "it is not %s", wanted);
}

static bool read_wav_format(const buffer *bytes, size_t at, sound_facts *facts, uint64_t *block, orr_error *error) {
    enum { PCM = 1, FLOAT = 3, EXTENSIBLE = 0xfffe };
    uint64_t coding = number_at(bytes, at, 2), bits = number_at(bytes, at + 14, 2);
    if (coding == EXTENSIBLE) coding = number_at(bytes, at + 24, 2);
    facts->channels = number_at(bytes, at + 2, 2);
    facts->rate = number_at(bytes, at + 4, 4);
    *block = facts->channels * bits / 8;
    return (coding == PCM && bits % 8 == 0 && bits >= 8 && bits <= 32) || (coding == FLOAT && bits == 32) ||
           FAIL(error, "not every client can play its coding; save it as PCM of up to 32 bits, or as Ogg Vorbis");
}

static bool read_wav(const buffer *bytes, sound_facts *facts, orr_error *error) {
    uint64_t block = 0;
    for (size_t at = 12; at + 8 <= bytes->size;) {
        size_t size = number_at(bytes, at + 4, 4), left = bytes->size - at - 8;
        bool samples = has(bytes, at, "data");
        if (samples && size >= INT32_MAX - 4095) size = left; /* It was written to a pipe, before its size was known. */
        if (size > left) break;
        if (has(bytes, at, "fmt ") && !read_wav_format(bytes, at + 8, facts, &block, error)) return false;
        if (samples && block == 0) return FAIL(error, "the WAV is damaged: it does not say how its samples are coded");
        if (samples) {
            facts->samples = size / block;
            return true;
        }
        at += 8 + size + size % 2;
    }
    return FAIL(error, "the WAV is cut short");
}

/* Of a page, with its own checksum taken as zeros. It is not zlib's, whose bits run the other way. */
static uint32_t page_checksum(const uint32_t table[256], const uint8_t *page, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum = (sum & 0xffffff) << 8 ^ table[sum >> 24 ^ (i >= 22 && i < 26 ? 0 : page[i])];
    return sum;
}

static bool read_ogg_codec(const buffer *bytes, size_t at, sound_facts *facts, orr_error *error) {
    if (!has(bytes, at, "\x01vorbis")) return FAIL(error, "the Ogg does not hold Vorbis, which every client can play");
    facts->channels = number_at(bytes, at + 11, 1);
    facts->rate = number_at(bytes, at + 12, 4);
    return true;
}

static bool read_ogg(const buffer *bytes, sound_facts *facts, orr_error *error) {
    enum { LAST_PAGE = 4 };
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i << 24;
        for (int bit = 0; bit < 8; bit++) table[i] = (table[i] & 0x7fffffff) << 1 ^ (table[i] >> 31) * 0x04c11db7;
    }
    for (size_t at = 0, page = 0; at + OGG_HEADER_SIZE <= bytes->size; page++) {
        size_t segments = bytes->data[at + OGG_HEADER_SIZE - 1], body = at + OGG_HEADER_SIZE + segments, end = body;
        for (size_t i = 0; i < segments; i++) end += number_at(bytes, at + OGG_HEADER_SIZE + i, 1);
        if (has(bytes, at, "OggS") && end > bytes->size) break;
        if (!has(bytes, at, "OggS") || page_checksum(table, bytes->data + at, end - at) != number_at(bytes, at + 22, 4))
            return FAIL(error, "the Ogg is damaged: the page at byte %zu fails its checksum", at);
        if (page == 0 && !read_ogg_codec(bytes, body, facts, error)) return false;
        if (number_at(bytes, at + 18, 4) != page)
            return FAIL(error, "the Ogg is damaged: a page is missing at byte %zu", at);
        facts->samples = number_at(bytes, at + 6, 8);
        if (bytes->data[at + 5] & LAST_PAGE) return true;
        at = end;
    }
    return FAIL(error, "the Ogg is cut short");
}

bool sound_measure(const buffer *bytes, double *seconds, orr_error *error) {
    sound_facts facts = {0};
    bool read = has(bytes, 0, "RIFF") && has(bytes, 8, "WAVE") ? read_wav(bytes, &facts, error)
                : has(bytes, 0, "OggS")                        ? read_ogg(bytes, &facts, error)
                                                               : format_refuse(bytes, "a WAV or an Ogg", error);
    if (!read) return false;
    if (facts.channels < 1 || facts.channels > CHANNELS_MAX || facts.rate < RATE_MIN || facts.rate > RATE_MAX)
        return FAIL(error, "it has %u channels at %u Hz; give 1 to %d, at %d to %d Hz", (unsigned)facts.channels,
                    (unsigned)facts.rate, CHANNELS_MAX, RATE_MIN, RATE_MAX);
    *seconds = (double)facts.samples / (double)facts.rate;
    if (facts.samples == 0) return FAIL(error, "it has no samples");
    return *seconds <= SOUND_SECONDS_MAX ||
           FAIL(error, "it lasts %.0f s; the limit is %d s", *seconds, SOUND_SECONDS_MAX);
}
