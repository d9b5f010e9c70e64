import secrets
from datetime import UTC, datetime, timedelta
from hashlib import scrypt, sha256
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field
from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from .database import Database, Token, User

router = APIRouter(tags=["sign-in"])
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


class Credentials(BaseModel):
    name: str = Field(min_length=1, max_length=100)
    password: str = Field(min_length=8, max_length=200)


class SignedIn(BaseModel):
    token: str
    user_id: UUID
    name: str


def current_user(db: Database, bearer: Bearer) -> User:
    is_valid = (Token.digest == _digest(bearer.credentials)) & (Token.expires_at > datetime.now(UTC))
    if user := db.scalar(select(User).join(Token).where(is_valid)):
        return user
    raise HTTPException(401, "You have been signed out.", headers={"WWW-Authenticate": "Bearer"})


CurrentUser = Annotated[User, Depends(current_user)]


@router.post("/users", status_code=201)
def sign_up(db: Database, given: Credentials) -> SignedIn:
    salt = secrets.token_bytes(16)
    db.add(user := User(name=given.name, salt=salt, password_hash=_hash(given.password, salt)))
    try:
        db.flush()
    except IntegrityError:
        raise HTTPException(409, "That name is taken.") from None
    return _new_token(db, user)


@router.post("/token")
def sign_in(db: Database, given: Credentials) -> SignedIn:
    user = db.scalar(select(User).filter_by(name=given.name))
    if not (user and secrets.compare_digest(user.password_hash, _hash(given.password, user.salt))):
        raise HTTPException(400, "The name or the password is wrong.")
    return _new_token(db, user)


@router.delete("/token", status_code=204)
def sign_out(db: Database, bearer: Bearer) -> None:
    db.execute(delete(Token).filter_by(digest=_digest(bearer.credentials)))
    db.commit()


def _new_token(db: Database, user: User) -> SignedIn:
    token = secrets.token_urlsafe()
    db.add(Token(digest=_digest(token), user_id=user.id, expires_at=datetime.now(UTC) + timedelta(days=1)))
    db.commit()
    return SignedIn(token=token, user_id=user.id, name=user.name)


def _hash(password: str, salt: bytes) -> bytes:
    return scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5)


def _digest(token: str) -> bytes:
    return sha256(token.encode()).digest()
