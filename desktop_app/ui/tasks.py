from desktop_app.tasks import Tasks as Tasks
