#include "base/values/json.h"

#include "herdlock/store/text.h"

// QJsonDocument sorts an object's fields, and passes text that PHP rejects.
#include <nlohmann/json.hpp>

#include <unordered_map>

namespace herdlock::ops {
namespace {

class JsonChecker : public nlohmann::json::json_sax_t {
public:
    Result<void> read(std::string_view bytes) {
        // The parser would skip the first and stop at the second. The application's does neither.
        if (bytes.starts_with("\xef\xbb\xbf") || bytes.find('\0') != std::string_view::npos) {
            refuse(QObject::tr("it has a byte order mark or a zero byte"));
        } else if (nlohmann::json::sax_parse(bytes, this)) {
            return {};
        }
        return failure(ErrorCode::GeneratorFailed, QObject::tr("The output is not JSON: %1.").arg(m_cause));
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(std::int64_t /*value*/) override { return true; }
    bool number_unsigned(std::uint64_t /*value*/) override { return true; }
    bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
    bool string(std::string& /*text*/) override { return true; }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return true; }
    bool key(std::string& /*name*/) override { return true; }
    bool end_object() override { return true; }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return refuse(QObject::tr("it goes wrong at byte %L1").arg(position));
    }

protected:
    bool refuse(const QString& cause) {
        m_cause = cause;
        return false;
    }

private:
    QString m_cause;
};

class SyntaxProbe final : public JsonChecker {
public:
    bool binary(binary_t& /*bytes*/) override { return true; }
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        faultAt = position;
        return false;
    }

    std::size_t faultAt = 0; ///< Counted from 1.
};

class PhpWriter final : public JsonChecker {
public:
    std::string take() { return std::move(m_result); }

    bool null() override { return add("N;"); }
    bool boolean(bool value) override { return add(value ? "b:1;" : "b:0;"); }
    bool number_integer(std::int64_t value) override { return add(integer(value)); }

    bool number_unsigned(std::uint64_t value) override {
        return std::in_range<std::int64_t>(value) ? number_integer(static_cast<std::int64_t>(value))
                                                  : number_float(static_cast<double>(value), {});
    }

    bool number_float(double value, const std::string& /*text*/) override {
        std::array<char, 32> digits{};
        return add("d:" + std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr) +
                   ";");
    }

    bool string(std::string& text) override { return add(quoted(text)); }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    /// PHP keeps a name that spells an integer as that integer, and could not find it as a string.
    bool key(std::string& name) override {
        const auto number = parseNumber<std::int64_t>(name);
        m_open.back().name = number && std::to_string(*number) == name ? integer(*number) : quoted(name);
        return true;
    }

private:
    struct Array {
        std::vector<std::string> members;
        std::unordered_map<std::string, std::size_t> places;
        std::string name; ///< Of the next member. Empty in a list.
    };

    static std::string integer(std::int64_t value) { return "i:" + std::to_string(value) + ";"; }
    static std::string quoted(const std::string& text) {
        return "s:" + std::to_string(text.size()) + ":\"" + text + "\";";
    }

    bool add(const std::string& value) {
        if (m_open.empty()) {
            m_result = value;
        } else if (Array& array = m_open.back(); array.name.empty()) {
            array.members.push_back(integer(std::ssize(array.members)) + value);
        } else {
            // A name that is repeated keeps its first place, and takes its last value.
            const std::size_t place = array.places.emplace(array.name, array.members.size()).first->second;
            array.members.resize(array.places.size());
            array.members[place] = array.name + value;
        }
        return true;
    }

    bool open() {
        constexpr std::size_t deepest = 128;
        m_open.emplace_back();
        return m_open.size() <= deepest ||
               refuse(QObject::tr("it is nested deeper than the limit of %1 levels").arg(deepest));
    }

    bool close() {
        std::string whole = "a:" + std::to_string(m_open.back().members.size()) + ":{";
        for (const std::string& member : m_open.back().members) {
            whole += member;
        }
        m_open.pop_back();
        return add(whole += '}');
    }

    std::vector<Array> m_open;
    std::string m_result;
};

} // namespace

Result<void> checkJson(std::string_view bytes) {
    return JsonChecker().read(bytes);
}

bool parsesAs(Syntax syntax, std::string_view bytes, bool whole) {
    using Input = nlohmann::json::input_format_t;
    SyntaxProbe probe;
    return nlohmann::json::sax_parse(bytes, &probe, syntax == Syntax::Json ? Input::json : Input::msgpack) ||
           (!whole && probe.faultAt > bytes.size());
}

Result<std::string> phpFromJson(std::string_view json) {
    PhpWriter writer;
    return writer.read(json).map([&] { return writer.take(); });
}

std::optional<std::string> jsonString(std::string_view bytes) {
    return QByteArrayView(bytes).isValidUtf8() ? std::optional(nlohmann::json(bytes).dump()) : std::nullopt;
}

} // namespace herdlock::ops
