/* SHA-256, as in FIPS 180-4. The core links only libc, and a page that is not served over HTTPS has no Web Crypto. */
#pragma once

#include "proto/wire/file.h"

void sha256_text(const uint8_t *bytes, size_t size, char hash[WIRE_HASH_SIZE]);
