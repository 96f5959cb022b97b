"""Mail in: each project has a secret address in one mailbox, and what arrives there is held like a drop of files."""
