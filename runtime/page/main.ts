import "./observers";
