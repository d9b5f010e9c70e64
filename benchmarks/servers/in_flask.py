"""This endpoint as the view of a Flask app."""

from flask import Flask, request

from agentickit_pai import create_pilot_handler

pilot = create_pilot_handler(model="openai/synthetic", system="Be brief.")
wsgi = Flask(__name__)
wsgi.add_url_rule("/", "chat", lambda: pilot.respond(request), methods=["POST"])
