"""Outside services and programs: SSH keys, Mattermost, GitHub."""
