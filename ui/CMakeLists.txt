add_library(herdlock_ui STATIC
    actions/action_dialog.cpp
    actions/activity_list.cpp
    actions/export_button.cpp
    actions/invalidate_dialog.cpp
    actions/keep_warm_dialog.cpp
    actions/key_supply.cpp
    actions/regenerate_dialog.cpp
    actions/release_dialog.cpp
    actions/release_many_dialog.cpp
    actions/restore_dialog.cpp
    actions/warm_dialog.cpp
    activity/activity_detail.cpp
    activity/activity_page.cpp
    activity/key_life_chart.cpp
    audit/audit_model.cpp
    audit/audit_page.cpp
    common/badge.cpp
    common/banner.cpp
    common/cell_delegate.cpp
    common/cells_table.cpp
    common/colours.cpp
    common/detail_pane.cpp
    common/dialog_body.cpp
    common/empty_state.cpp
    common/fact_list.cpp
    common/figure_row.cpp
    common/form.cpp
    common/html_report.cpp
    common/job_runner.cpp
    common/label.cpp
    common/list_page.cpp
    common/live_model.cpp
    common/live_table.cpp
    common/page.cpp
    common/question.cpp
    common/save_dialog.cpp
    common/segments.cpp
    common/tab_order.cpp
    common/text_tabs.cpp
    common/theme.cpp
    common/time_chart.cpp
    fleet/fleet.cpp
    fleet/fleet_model.cpp
    fleet/fleet_page.cpp
    health/chart_card.cpp
    health/finding_list.cpp
    health/forecast_card.cpp
    health/history_card.cpp
    health/measure.cpp
    health/node_table.cpp
    health/overview_page.cpp
    health/server_facts.cpp
    health/server_pane.cpp
    keys/database_picker.cpp
    keys/family_detail.cpp
    keys/family_table.cpp
    keys/key_actions.cpp
    keys/key_cells.cpp
    keys/key_detail.cpp
    keys/key_export.cpp
    keys/key_loader.cpp
    keys/key_model.cpp
    keys/keys_page.cpp
    keys/watch_table.cpp
    lab/drill_view.cpp
    lab/experiment_view.cpp
    lab/knob_panel.cpp
    lab/lab_page.cpp
    lab/lab_report.cpp
    lab/lane_board.cpp
    lab/lane_picture.cpp
    locks/declare_dialog.cpp
    locks/finished_table.cpp
    locks/lock_detail.cpp
    locks/lock_model.cpp
    locks/locks_page.cpp
    locks/timeline.cpp
    monitor/history_feed.cpp
    monitor/monitor_feed.cpp
    profiles/connection_dialog.cpp
    profiles/connector.cpp
    profiles/password_dialog.cpp
    profiles/server_text.cpp
    profiles/welcome_page.cpp
    recipes/match_list.cpp
    recipes/recipe_detail.cpp
    recipes/recipe_dialog.cpp
    recipes/recipe_field.cpp
    recipes/recipe_form.cpp
    recipes/recipe_model.cpp
    recipes/recipes_page.cpp
    recipes/secret_dialog.cpp
    recipes/trial_pane.cpp
    shell/desktop_notice.cpp
    shell/fleets.cpp
    shell/header.cpp
    shell/load_meter.cpp
    shell/main_window.cpp
    shell/shortcuts_dialog.cpp
    shell/sidebar.cpp
    shell/workspace.cpp
    timeline/entry_list.cpp
    timeline/hold_times_list.cpp
    timeline/note_dialog.cpp
    timeline/timeline_chart.cpp
    timeline/timeline_entry.cpp
    timeline/timeline_page.cpp
    timeline/timeline_picture.cpp
    timeline/timeline_report.cpp
    timeline/token_dialog.cpp
    warming/keep_warm_panel.cpp
    warming/run_pane.cpp
    warming/schedule_model.cpp
    warming/setup_pane.cpp
    warming/warm_model.cpp
    warming/warming_page.cpp)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(herdlock_ui look PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/theme.qss ${icons})

target_include_directories(herdlock_ui PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(herdlock_ui PUBLIC herdlock_training Qt6::DBus Qt6::Widgets PRIVATE Qt6::Svg)
herdlock_limit_includes(herdlock_ui ui)
target_precompile_headers(herdlock_ui PRIVATE
    <QComboBox> <QDialog> <QFormLayout> <QLabel> <QLineEdit> <QPainter> <QPushButton> <QSqlQuery> <QTableView>
    <QThreadPool> <QTimer> <stop_token> <tl/expected.hpp>)
