plain = declare_dependency(
  link_with: static_library('plain', files('geometry.c', 'orbs.c'), dependencies: proto),
)
