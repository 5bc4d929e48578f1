"""Approvals, receipts and the record, at the terminal and in chat."""
