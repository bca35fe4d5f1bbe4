plain = declare_dependency(
  link_with: static_library('plain', files('billiards.c', 'crowd.c', 'geometry.c', 'orbs.c'), dependencies: proto),
)
