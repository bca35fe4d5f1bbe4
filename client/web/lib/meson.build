# The client core as WebAssembly, and the JavaScript that reads its structs. No option of the build reaches these.
clang = find_program('clang', native: true)
bindings = find_program('../../../scripts/bindings.py')
# Every browser that can run the page has these instructions.
wasm_flags = ['--target=wasm32-wasi', '-Oz', '-flto', '-mbulk-memory', '-mnontrapping-fptoint', '-msign-ext']

wasm_objects = generator(clang,
  output: '@BASENAME@.o',
  depfile: '@BASENAME@.d',
  arguments: wasm_flags + [
    '-std=c11', '-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', '-fvisibility=hidden',
    # The compiler must not turn runtime.c's functions into calls of one another, or of those that it leaves out.
    '-fno-builtin-malloc', '-fno-builtin-calloc', '-fno-builtin-realloc', '-fno-builtin-fputs',
    '-I' + meson.project_source_root(), '-ffile-prefix-map=' + meson.project_source_root() + '/=',
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ],
).process(core_sources, core_needs, files('runtime.c'), preserve_path_from: meson.project_source_root())

core_module = [
  custom_target('core.wasm',
    input: wasm_objects,
    output: 'core.wasm',
    command: [
      clang, wasm_flags, '-mexec-model=reactor', '-Wl,--export-dynamic,--export=malloc,--export=free,--strip-debug',
      # First in memory, a stack that overflows traps. Below 2 GiB, JavaScript sees every address as positive.
      '-Wl,--stack-first,-z,stack-size=262144,--max-memory=2147483648',
      # Clang then runs binaryen's wasm-opt, if it is installed, which saves 4%.
      '-Wl,--compress-relocations', '@INPUT@', '-o', '@OUTPUT@',
    ],
  ),
  custom_target('structs.js',
    input: core_headers,
    output: 'structs.js',
    command: [bindings, 'javascript', clang, '@INPUT@'],
    capture: true,
  ),
]
core_types = custom_target('orrery-core.d.ts',
  input: core_headers,
  output: 'orrery-core.d.ts',
  command: [bindings, 'typescript', clang, '@INPUT@'],
  capture: true,
)

# package.json has a bundler take this for instance.js. It needs no file to be copied, and no top-level await.
inline_module = custom_target('inline.js',
  input: core_module[0],
  output: 'inline.js',
  command: ['sh', '-c', 'printf "$0" "$(base64 -w0 "$1")"',
    'export default new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(atob("%s"), (c) => c.charCodeAt(0))));',
    '@INPUT@',
  ],
  capture: true,
)
alias_target('web-library', core_module, core_types, inline_module)

library_files = files(
  'client.js',
  'core.js',
  'files.js',
  'heap.js',
  'index.js',
  'instance.js',
  'kept.js',
  'link.js',
  'pace.js',
  'picture.js',
  'protocol.js',
  'scene.js',
  'tcp.js',
)
