#include "base/values/line_diff.h"

#include <span>
#include <vector>

namespace herdlock::ops {
namespace {

using Lines = std::span<const QString>;

void markAll(QStringList& marked, const char* mark, Lines lines) {
    for (const QString& line : lines) {
        marked += mark + line;
    }
}

/// By the longest common subsequence, whose table is why a large change is shown as one replacement.
void markChanges(QStringList& marked, Lines before, Lines after) {
    constexpr std::size_t mostCells = 4'000'000;
    std::size_t i = 0;
    std::size_t j = 0;
    if (before.size() * after.size() <= mostCells) {
        std::vector common(before.size() + 1, std::vector<std::uint16_t>(after.size() + 1));
        for (std::size_t a = before.size(); a-- > 0;) {
            for (std::size_t b = after.size(); b-- > 0;) {
                common[a][b] = before[a] == after[b] ? static_cast<std::uint16_t>(common[a + 1][b + 1] + 1)
                                                     : std::max(common[a + 1][b], common[a][b + 1]);
            }
        }
        while (i < before.size() && j < after.size()) {
            if (before[i] == after[j]) {
                marked += "  " + before[i++];
                ++j;
            } else {
                marked += common[i + 1][j] >= common[i][j + 1] ? "- " + before[i++] : "+ " + after[j++];
            }
        }
    }
    markAll(marked, "- ", before.subspan(i));
    markAll(marked, "+ ", after.subspan(j));
}

QStringList nearChanges(const QStringList& marked) {
    constexpr qsizetype context = 2;
    QStringList kept;
    for (qsizetype i = 0; i < marked.size(); ++i) {
        const bool near = std::any_of(marked.begin() + std::max<qsizetype>(i - context, 0),
                                      marked.begin() + std::min(i + context + 1, marked.size()),
                                      [](const QString& line) { return !line.startsWith(' '); });
        if (near || !kept.endsWith("…")) {
            kept += near ? marked[i] : "…";
        }
    }
    return kept;
}

} // namespace

QStringList lineDiff(const QString& before, const QString& after) {
    if (before == after) {
        return {};
    }
    const QStringList old = before.split('\n');
    const QStringList fresh = after.split('\n');
    const auto start = std::ranges::mismatch(old, fresh).in1 - old.begin();
    const auto end =
        std::mismatch(old.rbegin(), old.rend() - start, fresh.rbegin(), fresh.rend() - start).first -
        old.rbegin();
    const auto part = [](const QStringList& lines, qsizetype from, qsizetype to) {
        return Lines(lines.constData() + from, lines.constData() + to);
    };
    QStringList marked;
    markAll(marked, "  ", part(old, 0, start));
    markChanges(marked, part(old, start, old.size() - end), part(fresh, start, fresh.size() - end));
    markAll(marked, "  ", part(old, old.size() - end, old.size()));
    return nearChanges(marked);
}

} // namespace herdlock::ops
