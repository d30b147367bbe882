"""The web front end: a contest's pages and its Contest API, or the API that runs programs.

`listening` serves any application, behind the `guards`. `contest_app` puts a contest's routes
together. Each page in `pages/` is a plain function of a `Visit`, which `routing` calls once it has
checked who is asking. `live` keeps open pages up to date, and `contest_api/` serves other tools.
"""
