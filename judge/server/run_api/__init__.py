"""`judge serve --run-api`: SandboxFusion's route `POST /run_code`, which training frameworks call.

`protocol.py` reads a request and writes a response, `admission.py` decides when a request may run,
and `routes.py` joins them to `app/run_service.py`.
"""
