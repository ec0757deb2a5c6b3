#pragma once

#include "ui/common/live_model.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

class LockModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { VerdictField, NameField, HolderField, AgeField, LeaseField, ValueField };

    struct Row {
        /// No lock has the name of a family's row, or of one in another database.
        [[nodiscard]] std::string name() const;
        /// What stands for it on a newer snapshot. Null if it has gone.
        [[nodiscard]] const ops::LockReport* on(const ops::CacheSnapshot& snapshot) const;

        std::shared_ptr<const ops::LockReport> lock;
        bool isFamily = false; ///< It stands for all the possible locks of its lock's family.
        bool gone = false;     ///< Kept for now, because it is selected or the operator is picking.
    };

    struct View {
        QString filter{}; ///< With one, the locks of a family are listed one by one.
        bool problemsOnly = false;
        Field sortedBy = VerdictField;
        bool descending = false;
        std::optional<std::string> selected{}; ///< Stays listed when it has gone, or stopped being a problem.
    };

    /// With a zero byte before its database, if that is not 0.
    static std::string rowName(std::uint32_t database, const std::string& lock) {
        return database == 0 ? lock : '\0' + std::to_string(database) + " " + lock;
    }

    LockModel(std::shared_ptr<const Clock> clock, QObject* parent);

    void arrange(const std::shared_ptr<const ops::CacheSnapshot>& snapshot, const View& view);
    /// Updates each row where it stands, and adds new ones at the end.
    void updateInPlace(const std::shared_ptr<const ops::CacheSnapshot>& snapshot, const View& view);

    [[nodiscard]] const Row& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name(); }
    [[nodiscard]] std::optional<int> rowOf(const std::string& name) const override;

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    [[nodiscard]] static std::vector<Row> rowsOf(const std::shared_ptr<const ops::CacheSnapshot>& snapshot,
                                                 const View& view);
    void setRows(std::vector<Row> rows);

    std::shared_ptr<const Clock> m_clock;
    std::uint32_t m_database = 0; ///< The URL's. Locks in another name theirs.
    std::vector<Row> m_rows;
    std::unordered_map<std::string, int> m_rowsByName; ///< For a selection of thousands.
};

} // namespace herdlock::ui
