"""Django REST framework, with its default session and CSRF token. drf-spectacular writes OpenAPI 3.0, as YAML."""

from django.http import HttpResponse
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from drf_spectacular.views import SpectacularAPIView
from rest_framework import routers, serializers, viewsets
from rest_framework.decorators import action, api_view, parser_classes
from rest_framework.exceptions import NotFound
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from .database import RECIPIENTS, Missing, db


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    title = serializers.CharField()
    note = serializers.CharField(allow_null=True, required=False)
    done = serializers.BooleanField(default=False)
    tags = serializers.ListField(child=serializers.CharField(), required=False)


class FilterSerializer(serializers.Serializer):
    q = serializers.CharField(required=False)
    done = serializers.BooleanField(required=False, allow_null=True)
    tag = serializers.ListField(child=serializers.CharField(), required=False)


class OutlineSerializer(serializers.Serializer):
    title = serializers.CharField()

    def get_fields(self):
        return {**super().get_fields(), "children": OutlineSerializer(many=True, required=False)}


class LabelSerializer(serializers.Serializer):
    name = serializers.CharField()


class FeedbackSerializer(serializers.Serializer):
    message = serializers.CharField()
    urgent = serializers.BooleanField(default=False)
    topics = serializers.ListField(child=serializers.CharField(), required=False)


@extend_schema_field(OpenApiTypes.BINARY)
class PhotoField(serializers.FileField):
    pass


class PhotoSerializer(serializers.Serializer):
    file = PhotoField()


class PasswordSerializer(serializers.Serializer):
    new_password = serializers.CharField(write_only=True, style={"input_type": "password"})


def validated(serializer):
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def as_sent(query, name, kind=str):
    """A serializer trims its strings, so the views note what it was given."""
    if name in query:
        return query.getlist(name) if kind is list else serializers.BooleanField().to_internal_value(query[name])
    return None


@extend_schema(tags=["items"])
class ItemViewSet(viewsets.GenericViewSet):
    serializer_class = ItemSerializer
    lookup_value_converter = "int"

    def handle_exception(self, exc):
        return super().handle_exception(NotFound(str(exc)) if isinstance(exc, Missing) else exc)

    @extend_schema(summary="List Items", parameters=[FilterSerializer])
    def list(self, request):
        query = request.query_params
        tags = as_sent(query, "tag", list)
        db.saw("list_items", request.user, q=query.get("q"), done=as_sent(query, "done", bool), tag=tags)
        return Response(self.get_serializer(db.list(request.user, tags), many=True).data)

    @extend_schema(summary="Create Item")
    def create(self, request):
        db.saw("create_item", request.user, body=request.data)
        return Response(db.add(request.user, validated(self.get_serializer(data=request.data))), status=201)

    @extend_schema(summary="Import Items", request=ItemSerializer(many=True), responses=ItemSerializer(many=True))
    @action(detail=False, methods=["post"])
    def bulk(self, request):
        db.saw("import_items", request.user, body=request.data)
        items = validated(self.get_serializer(data=request.data, many=True))
        return Response([db.add(request.user, item) for item in items], status=201)

    @extend_schema(summary="Read Item")
    def retrieve(self, request, pk):
        db.saw("read_item", request.user, id=pk)
        return Response(self.get_serializer(db.get(request.user, pk)).data)

    @extend_schema(summary="Update Item")
    def partial_update(self, request, pk):
        db.saw("update_item", request.user, id=pk, body=request.data)
        return Response(db.update(request.user, pk, validated(self.get_serializer(data=request.data, partial=True))))

    @extend_schema(summary="Delete Item")
    def destroy(self, request, pk):
        db.saw("delete_item", request.user, id=pk)
        db.delete(request.user, pk)
        return Response(status=204)


@extend_schema(tags=["items"])
class LabelView(APIView):
    serializer_class = LabelSerializer

    @extend_schema(summary="Read Label")
    def get(self, request, board, name):
        db.saw("read_label", request.user, board=board, name=name)
        return Response({"name": name})

    @extend_schema(summary="Rename Label")
    def put(self, request, board, name):
        db.saw("rename_label", request.user, board=board, name=name, body=request.data)
        return Response(validated(LabelSerializer(data=request.data)))


@extend_schema(tags=["items"], summary="Save Outline", request=OutlineSerializer, responses=OutlineSerializer)
@api_view(["PUT"])
def save_outline(request):
    db.saw("save_outline", request.user, body=request.data)
    return Response(validated(OutlineSerializer(data=request.data)))


@extend_schema(
    tags=["items"], summary="Send Feedback", request=FeedbackSerializer, responses={(200, "text/plain"): str}
)
@api_view(["POST"])
@parser_classes([FormParser])
def send_feedback(request):
    form = request.data
    sent = {"urgent": as_sent(form, "urgent", bool), "topics": as_sent(form, "topics", list)}
    db.saw("send_feedback", request.user, body={"message": form.get("message")} | {k: v for k, v in sent.items() if v})
    validated(FeedbackSerializer(data=form))
    return HttpResponse("Thank you.", content_type="text/plain")


def recipients(state, names):
    @extend_schema(tags=["items"], summary=f"{state.title()} Recipients", responses=list[str])
    @api_view()
    def view(request):
        db.saw(f"{state}_recipients", request.user)
        return Response(names)

    return view


@extend_schema(tags=["items"], summary="Upload Photo", request=PhotoSerializer, responses=None)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def upload_photo(request):
    db.saw("upload_photo", request.user)
    return Response()


@extend_schema(tags=["items"], summary="Change Password", request=PasswordSerializer, responses=None)
@api_view(["POST"])
def change_password(request):
    db.saw("change_password", request.user)
    return Response()


@extend_schema(tags=["staff"], summary="Read Payroll", responses=str)
@api_view()
def read_payroll(request):
    db.saw("read_payroll", request.user)
    return Response("Confidential")


router = routers.SimpleRouter(use_regex_path=False)
router.register("items", ItemViewSet, basename="item")

urlpatterns = [
    path("api/", include(router.urls)),
    path("api/outline/", save_outline),
    path("api/boards/<str:board>/labels/<str:name>/", LabelView.as_view()),
    path("api/boards/staff/labels/all/payroll/", read_payroll),
    path("api/feedback/", send_feedback),
    path(f"api/{RECIPIENTS}/active/", recipients("active", ["ada"])),
    path(f"api/{RECIPIENTS}/paused/", recipients("paused", ["bo"])),
    path("api/photos/", upload_photo),
    path("api/password/", change_password),
    path("api/schema/", SpectacularAPIView.as_view()),
]
