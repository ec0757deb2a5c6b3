# Read by Herdlock's own build, and by its installed package.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(herdlock_backends REQUIRED IMPORTED_TARGET hiredis>=0.14 libmemcached)
# A program that embeds the library need not have it, and then has no TLS.
find_package(OpenSSL 1.1.1 QUIET)
