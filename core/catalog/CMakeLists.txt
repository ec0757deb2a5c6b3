# Qt Sql cannot interrupt a query, so the libraries under its drivers are asked to.
pkg_check_modules(herdlock_sources REQUIRED IMPORTED_TARGET libcurl>=7.85 libpq sqlite3)

herdlock_add_layer(catalog
    conventions/convention.cpp
    conventions/convention_book.cpp
    conventions/convention_file.cpp
    conventions/lock_clues.cpp
    conventions/lock_kind.cpp
    conventions/lock_names.cpp
    keys/key_census.cpp
    keys/key_families.cpp
    keys/key_order.cpp
    keys/key_pattern.cpp
    keys/key_range.cpp
    keys/key_table.cpp
    keys/outer_space.cpp
    keys/usual_ttl.cpp
    profiles/cache_id.cpp
    profiles/client_options.cpp
    profiles/connection_string.cpp
    profiles/passwords.cpp
    profiles/profile.cpp
    profiles/profile_store.cpp
    profiles/redis_cli_command.cpp
    recipes/recipe.cpp
    recipes/recipe_book.cpp
    recipes/recipe_file.cpp
    sources/address.cpp
    sources/command_arguments.cpp
    sources/command_origin.cpp
    sources/http_client.cpp
    sources/http_origin.cpp
    sources/origin.cpp
    sources/output_check.cpp
    sources/secrets.cpp
    sources/source.cpp
    sources/sql_cell.cpp
    sources/sql_connection.cpp
    sources/sql_origin.cpp
    sources/sql_statement.cpp
    sources/sqlite_binding.cpp)

target_link_libraries(herdlock_catalog PUBLIC herdlock_base PRIVATE PkgConfig::herdlock_sources)

file(GLOB conventions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/conventions/*.toml)
qt_add_resources(herdlock_catalog conventions PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${conventions})
