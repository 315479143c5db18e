"""Every code that a reply may be counted under. A page of the console has only its status.

A test holds these to the source.
"""

FAILURE_CODES = ["500", "503", "internal_error", "key_missing", "unavailable"]

REFUSAL_CODES = """
400 403 404 405 409 412 413 416 422 429
alert_closed already_answered already_cut already_lifted already_recorded already_ruled
already_seated already_shuffled already_signed ambiguous_columns ambiguous_dates ambiguous_log
bad_checkpoint bad_cosignature bad_json bad_request betting_closed body_too_large box_counted
box_waiting card_not_seen card_taken cards_hidden count_room counted_since damaged damaged_workbook
dealer_busy file_too_large forbidden idempotency_key_reused illegal_action impossible_card
incomplete insufficient_funds invalid_amount invalid_field invalid_idempotency_key invalid_json
invalid_option invalid_period invalid_role invalid_rules invalid_schedule invalid_sheet
invalid_upload leftover log_too_large method_not_allowed mispay_settled needs_count
needs_countersign no_cards no_change no_count_due no_dealer no_login no_roads no_such_column
no_such_seat no_wallet not_a_dealer not_a_limit not_a_mispay not_baccarat not_evidence not_found
not_offered not_reversible nothing_owed nothing_to_redate nothing_to_reverse other_log own_rights
player_barred player_left player_self_excluded players_seated pot_carried report_altered
reports_provisional round_in_progress round_moved_on round_over round_too_long row_refused
same_signer seat_leaving seat_taken self_excluded shift_ended slip_issued slip_received
slip_requested slip_void table_closed table_open table_retired too_few_seats too_large too_late
too_many_disputes too_many_keys too_many_notes too_many_requests too_many_rows too_many_streams
too_much_work unauthenticated unfinished unknown_checkpoint unknown_currency unknown_format
unknown_host unknown_notation unknown_time_zone unrecorded_table usage username_taken virtual_table
weak_password wrong_position
""".split()  # noqa: SIM905 (a list would take a line for each)
