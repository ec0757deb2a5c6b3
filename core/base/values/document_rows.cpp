#include "base/values/document_rows.h"

#include <QLocale>

#include <nlohmann/json.hpp>

namespace herdlock::ops {
namespace {

class RowWriter final : public nlohmann::json::json_sax_t {
public:
    explicit RowWriter(std::size_t length) : m_length(length) {}

    bool null() override { return add("null"); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) override { return add(QString::number(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(QString::number(value)); }
    bool number_float(double value, const std::string& text) override {
        return add(text.empty() ? QString::number(value, 'g', QLocale::FloatingPointShortest)
                                : displayText(text));
    }
    bool string(std::string& text) override { return add("\"" + displayText(text) + "\""); }
    bool binary(binary_t& bytes) override {
        const QString kind =
            bytes.has_subtype() ? QObject::tr("extension %1").arg(bytes.subtype()) : QObject::tr("bytes");
        return add(kind + " \"" + displayText(std::string(bytes.begin(), bytes.end())) + "\"");
    }
    bool start_object(std::size_t /*size*/) override { return open("{…}"); }
    bool start_array(std::size_t /*size*/) override { return open("[…]"); }
    bool end_object() override { return close("{%1}"); }
    bool end_array() override { return close("[%1]"); }

    bool key(std::string& name) override {
        m_name = displayText(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        // The reader wants the names in a map to be text, which msgpack does not demand.
        constexpr int noString = 113;
        const auto fault = error.id == noString ? Decoded::End::Unreadable : Decoded::End::Damaged;
        decoded.end = position > m_length ? Decoded::End::Early : fault;
        return false;
    }

    Decoded decoded;

private:
    struct Container {
        std::size_t row;
        std::size_t members = 0;
    };

    bool add(const QString& value) {
        const QString place = m_open.empty() ? QString() : QString::number(m_open.back().members++);
        decoded.rows.push_back(
            {static_cast<int>(m_open.size()), std::exchange(m_name, std::nullopt).value_or(place), value});
        return true;
    }

    bool open(const QString& value) {
        add(value);
        m_open.push_back({decoded.rows.size() - 1});
        decoded.end = m_open.size() > deepestValue ? Decoded::End::Limit : decoded.end;
        return decoded.end != Decoded::End::Limit;
    }

    bool close(const QString& form) {
        decoded.rows[m_open.back().row].value = form.arg(m_open.back().members);
        m_open.pop_back();
        return true;
    }

    std::size_t m_length;
    std::vector<Container> m_open;
    std::optional<QString> m_name;
};

} // namespace

Decoded describeDocument(Syntax syntax, std::string_view bytes) {
    using Input = nlohmann::json::input_format_t;
    constexpr int deepestIndent = 8;
    RowWriter writer(bytes.size());
    nlohmann::json::sax_parse(bytes, &writer, syntax == Syntax::Json ? Input::json : Input::msgpack);
    QStringList lines;
    for (const ValueRow& row : writer.decoded.rows) {
        lines += QString(qsizetype{2} * std::min(row.depth, deepestIndent), ' ') +
                 (row.depth == 0 ? "" : row.name + ": ") + row.value;
    }
    writer.decoded.bytes = lines.join('\n').toStdString();
    return std::move(writer.decoded);
}

} // namespace herdlock::ops
