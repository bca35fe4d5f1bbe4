proto_sources = files(
  'base/buffer.c',
  'base/error.c',
  'base/memory.c',
  'json/encoding.c',
  'json/writer.c',
  'log/batch.c',
  'log/block.c',
  'log/encode.c',
  'log/header.c',
  'log/keyframe.c',
  'log/ticks.c',
  'log/value.c',
  'pack/pack.c',
  'pack/scan.c',
  'pack/unpack.c',
)

proto_needs = [sim, cjson, msgpack, zstd]
proto = declare_dependency(
  link_with: static_library('proto', proto_sources, dependencies: proto_needs),
  dependencies: proto_needs,
)
