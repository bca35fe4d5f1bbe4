/* scripts/setup as another distribution would see it: with no apt-get in PATH. */
#include <criterion/criterion.h>

#include "tests/support/process.h"

TestSuite(setup, .timeout = TIMEOUT_S);

/* A machine with the tools of this one, whose pkg-config knows every library but `absent`. */
static outcome setup_without(const char *absent, const char *groups) {
    temp_file("bin/pkg-config", text_of("#!/bin/sh\n[ \"$2\" != '%s' ]\n", absent));
    const char *script = "cd \"$1\" && chmod +x pkg-config && "
                         "for tool in bash dirname awk cc as objcopy clang wasm-ld wasm-opt python3; do "
                         "ln -s \"$(command -v $tool)\" .; done && "
                         "ln -s /bin/true meson && ln -s /bin/true ninja && PATH=$1 exec \"$0\" $2";
    return RUN("sh", "-c", script, (SOURCE_ROOT "/scripts/setup"), temp_path("bin"), groups);
}

Test(setup, says_nothing_when_nothing_is_missing) {
    outcome result = setup_without("nothing", "build");
    cr_assert_eq(result.code, 0, "%s", result.err);
    cr_assert_str_empty(result.err);
}

Test(setup, names_only_what_is_missing) {
    outcome result = setup_without("libsodium", "build");
    cr_assert_eq(result.code, 1);
    assert_contains(result.err, "packages: libsodium-dev\n");
}

Test(setup, goes_on_without_graphics) {
    outcome result = setup_without("sdl2", "build viewer");
    cr_assert_eq(result.code, 0, "%s", result.err);
    assert_contains(result.err, "packages: libsdl2-dev");
}

Test(setup, refuses_an_unknown_group) {
    outcome result = setup_without("nothing", "biuld");
    cr_assert_eq(result.code, 2);
    assert_contains(result.err, "no group 'biuld'");
}

/* What it asks apt for, on a release that has nothing installed, and every package but those that match `lacks`. */
static const char *installs_where_apt_lacks(const char *lacks) {
    temp_file("apt/apt-get", "#!/bin/sh\necho \"$@\" ''\n");
    temp_file("apt/apt-cache", text_of("#!/bin/sh\ncase $2 in %s) ;; *) echo '  Candidate: 1.0' ;; esac\n", lacks));
    temp_file("apt/dpkg-query", "#!/bin/sh\nexit 1\n");
    temp_file("apt/sudo", "#!/bin/sh\nexec \"$@\"\n");
    outcome result = RUN("sh", "-c", "chmod +x \"$1\"/* && PATH=$1:$PATH exec \"$0\" runtime",
                         (SOURCE_ROOT "/scripts/setup"), temp_path("apt"));
    cr_assert_eq(result.code, 0, "%s", result.err);
    return result.err;
}

Test(setup, chooses_the_names_that_this_release_has) {
    assert_contains(installs_where_apt_lacks("*t64"), "--no-install-recommends libuv1 ");
    assert_contains(installs_where_apt_lacks("libuv1"), "--no-install-recommends libuv1t64 ");
}

Test(setup, runs_in_a_clone_made_with_autocrlf) {
    const char *script = "mkdir -p \"$1/scripts\" && cd \"$1\" && cp \"$0/.gitattributes\" . && "
                         "cp \"$0/scripts/setup\" \"$0/scripts/packages.txt\" scripts && git init -q && git add . && "
                         "git -c core.autocrlf=true checkout-index -a --prefix=clone/ && clone/scripts/setup biuld";
    assert_contains(RUN("sh", "-c", script, SOURCE_ROOT, temp_path("source")).err, "no group 'biuld'");
}
