find_package(nlohmann_json REQUIRED)
find_package(Qt6Keychain REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(herdlock_compression REQUIRED IMPORTED_TARGET liblz4 liblzf libzstd zlib)

herdlock_add_layer(base
    files/database.cpp
    files/export.cpp
    files/home.cpp
    files/permissions.cpp
    files/save_file.cpp
    files/toml_file.cpp
    files/toml_folder.cpp
    files/toml_writer.cpp
    keychain/keychain.cpp
    process/command_line.cpp
    process/process_group.cpp
    process/run_command.cpp
    text/display.cpp
    text/json_values.cpp
    text/masks.cpp
    text/placeholders.cpp
    text/time_span.cpp
    values/document_rows.cpp
    values/encoding.cpp
    values/format.cpp
    values/json.cpp
    values/line_diff.cpp
    values/php_text.cpp
    values/preview.cpp
    values/unpack.cpp
    values/unwrap.cpp
    values/value_format.cpp)

target_link_libraries(herdlock_base
    PUBLIC Herdlock::core Qt6::Core Qt6::Sql
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::herdlock_compression Qt6Keychain::Qt6Keychain tomlplusplus::tomlplusplus)
