plain = declare_dependency(
  link_with: static_library('plain', files('crowd.c', 'geometry.c', 'orbs.c'), dependencies: proto),
)
