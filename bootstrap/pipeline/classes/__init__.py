"""Tag the classes: `given` gathers the user's phrases, `seeded` grows them, and `sequences` learns from mark-up."""
