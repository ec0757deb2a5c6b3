#include "ui/lab/knob_panel.h"

#include "ui/common/form.h"

namespace herdlock::ui {
namespace {

/// Round numbers, about evenly spaced on a logarithmic scale.
std::vector<qint64> stopsOf(const lab::Knob& knob) {
    std::vector<qint64> stops;
    const qint64 least = knob.isDuration() ? std::max<qint64>(knob.least, knob.most / 600) : knob.least;
    for (qint64 decade = 1; decade <= knob.most; decade *= 10) {
        for (const qint64 tenths : {10, 15, 20, 30, 40, 50, 60, 80}) {
            if (const qint64 stop = decade * tenths / 10;
                stop >= least && stop <= knob.most && (stops.empty() || stop > stops.back())) {
                stops.push_back(stop);
            }
        }
    }
    return stops;
}

} // namespace

KnobPanel::KnobPanel() {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(7);
    column->addWidget(m_laneChoices);
    addLaneChoices();
    for (const lab::Knob& knob : lab::allKnobs()) {
        column->addLayout(addRow(knob));
    }
    QComboBox* backend = newChoiceBox();
    backend->addItems({lab::titleOf(ServerKind::Redis), lab::titleOf(ServerKind::Memcached)});
    auto* form = new Form;
    form->addField(tr("&Backend"), backend, "backend");
    column->addLayout(form);
    connect(backend, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_setup.backend = index == 0 ? ServerKind::Redis : ServerKind::Memcached;
        showSetup();
    });
}

void KnobPanel::addLaneChoices() {
    std::vector<lab::LaneSpec> specs;
    std::ranges::transform(lab::allDefences, std::back_inserter(specs),
                           [](lab::Defence each) { return lab::LaneSpec{each}; });
    specs.push_back({lab::Defence::Wait, true});
    auto* grid = new QGridLayout(m_laneChoices);
    grid->setContentsMargins(0, 0, 0, 6);
    for (int place = 0; const lab::LaneSpec& spec : specs) {
        auto* box = new QCheckBox(spec.jitter ? tr("Wait, with jitter") : spec.title());
        box->setObjectName(spec.name());
        grid->addWidget(box, place / 2, place % 2);
        ++place;
        m_lanes.emplace_back(spec, box);
        connect(box, &QCheckBox::clicked, this, [this, spec](bool chosen) {
            std::erase(m_setup.lanes, spec);
            if (chosen) {
                m_setup.lanes.push_back(spec);
            }
            showSetup();
        });
    }
}

QLayout* KnobPanel::addRow(const lab::Knob& knob) {
    const Row& row = m_rows.emplace_back(
        Row{knob, stopsOf(knob), new WithoutWheel<QSlider>(Qt::Horizontal), new Label({}, "value")});
    row.slider->setObjectName(knob.name);
    row.slider->setAccessibleName(knob.title);
    row.slider->setRange(0, static_cast<int>(row.stops.size()) - 1);
    row.slider->setPageStep(2);
    row.value->setWordWrap(false);
    connect(row.slider, &QSlider::valueChanged, this, [this, &knob, stops = row.stops](int stop) {
        knob.set(m_setup, stops.at(static_cast<std::size_t>(stop)));
        m_usualClients = knob.name == "clients" ? m_setup.clients : m_usualClients;
        showSetup();
    });
    auto* grid = new QGridLayout;
    grid->setSpacing(0);
    grid->addWidget(new Label(knob.title), 0, 0);
    grid->addWidget(row.value, 0, 1);
    grid->addWidget(row.slider, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    return grid;
}

void KnobPanel::setSetup(const lab::Setup& setup, bool choosesLanes) {
    const lab::Setup before = std::exchange(m_setup, setup);
    m_setup.backend = before.backend;
    m_setup.clients = setup.clients == lab::Setup().clients ? m_usualClients : setup.clients;
    m_laneChoices->setVisible(choosesLanes);
    showSetup();
}

void KnobPanel::showSetup() {
    for (const auto& [spec, box] : m_lanes) {
        box->setChecked(std::ranges::count(m_setup.lanes, spec) != 0);
        box->setEnabled(box->isChecked() || m_setup.lanes.size() < lab::Setup::mostLanes);
    }
    for (const auto& [knob, stops, slider, value] : m_rows) {
        const QSignalBlocker quiet(slider);
        slider->setValue(static_cast<int>(std::ranges::lower_bound(stops, knob.of(m_setup)) - stops.begin()));
        slider->setAccessibleDescription(knob.text(knob.of(m_setup)));
        value->display(slider->accessibleDescription());
    }
    emit changed();
}

} // namespace herdlock::ui
