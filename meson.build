project('orrery', 'c',
  version: '2.0.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=3', 'debug=true', 'b_lundef=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  # A fused multiply-add rounds once where other machines round twice, which would end determinism.
  '-ffp-contract=off',
  # Lets sqrt be one instruction, and loops that compare be vectorised. Neither changes a result.
  '-fno-math-errno',
  '-fno-trapping-math',
  '-D_GNU_SOURCE',
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  '-Wvla',
  '-Wno-missing-field-initializers',
  cc.get_supported_arguments('-Wno-format-truncation'),
  # A vectorising hint cannot be followed under a sanitizer or at a low optimisation level, which is no fault.
  cc.get_id() == 'clang' ? ['-Wno-pass-failed'] : [],
  language: 'c',
)
# The tables are full of pointers. Packed, their relocations take a fiftieth of the memory.
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,-z,pack-relative-relocs'), language: 'c')

# Every include is written from the top of the tree, so it shows the layer that it reaches into.
root = include_directories('.')

libm = cc.find_library('m')
chipmunk = cc.find_library('chipmunk', has_headers: 'chipmunk/chipmunk.h')
xxhash = dependency('libxxhash')
cjson = dependency('libcjson', include_type: 'system')
zstd = dependency('libzstd')
zlib = dependency('zlib')
expat = dependency('expat')
libpng = dependency('libpng', include_type: 'system')
libuv = dependency('libuv')
sodium = dependency('libsodium')
sqlite = dependency('sqlite3', version: '>= 3.37')
microhttpd = dependency('libmicrohttpd', version: '>= 0.9.75')
gnutls = dependency('gnutls')
liburing = dependency('liburing', include_type: 'system')
wslay = cc.find_library('wslay', has_headers: 'wslay/wslay.h')
lua = dependency('lua5.4', 'lua-5.4', 'lua54', 'lua', version: ['>= 5.4', '< 5.5'], include_type: 'system')
unistring = cc.find_library('unistring', has_headers: 'unictype.h')
threads = dependency('threads')

subdir('base')
subdir('sim')
subdir('proto')
subdir('host')
subdir('client/core')
subdir('client/web') # The server embeds these files.
subdir('server')
subdir('client')
subdir('modes')
subdir('packaging')

criterion = dependency('criterion', required: get_option('tests'), include_type: 'system')
if criterion.found()
  subdir('tests')
endif
